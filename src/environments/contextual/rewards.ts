import type { Rewards } from '../../model/facts.ts';
import bernoulli from '../families/bernoulli.ts';
import type { FamilyArm } from '../families/family.ts';
import gaussian from '../families/gaussian.ts';
import { describeRewards } from '../families/rewards.ts';
import { UNBOUNDED } from '../magnitude.ts';

/** With an `sd` rewards are normal, and without one they are 0 or 1. */
interface Paying {
  arms: number;
  sd?: number;
}

/** Arms whose means come from the context. */
export const armsOf = ({ arms, sd }: Paying): FamilyArm[] =>
  Array(arms).fill(sd === undefined ? { family: bernoulli, values: {} } : { family: gaussian, values: { sd } });

/** `typicalOf` gives some means that an arm has. */
export const rewardsOf = (paying: Paying, typicalOf: (arm: number) => number[] = () => [0]): Rewards =>
  describeRewards(armsOf(paying), (arm) => ({ bounds: UNBOUNDED, typical: typicalOf(arm) }));
