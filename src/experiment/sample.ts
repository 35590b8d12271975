import type { Facts, Rewards } from '../model/facts.ts';
import type { TileSample } from '../model/observer.ts';

/** One experiment's rewards, by arm. One is refilled for each replicate, so the rules allocate nothing. */
export interface Sample {
  n: Float64Array;
  mean: Float64Array;
  /** With divisor n - 1; meaningless below two rewards, and not kept for rewards of 0 and 1. */
  variance: Float64Array;
}

/** Returns the arm to stop on, or `NO_ARM` to go on. `uniform` breaks ties. */
export type Rule = (sample: Sample, uniform: () => number) => number;

export const NO_ARM = -1;

/** A variance from fewer rewards than this is too rough to stand in for a known one. */
const ENOUGH_FOR_VARIANCE = 10;

/** The standard deviations that a rule may take as known. */
export const knownSds = ({ model, sds }: Rewards) => (model === 'gaussian' ? sds : undefined);

/** Reads lanes into one sample, which it returns each time. */
export function sampleReader(facts: Facts): (rewards: TileSample, lane: number) => Sample {
  const { arms, means, centre = 0 } = facts;
  const [n, mean, variance] = [0, 1, 2].map(() => new Float64Array(arms));
  const sample = { n, mean, variance };
  const binary = facts.model === 'bernoulli';
  const sds = knownSds(facts);
  return (rewards, lane) => {
    for (let arm = 0; arm < arms; arm++) {
      n[arm] = rewards.n(lane, arm);
      mean[arm] = n[arm] > 0 ? rewards.mean(lane, arm) : 0;
      if (binary) continue;
      // Rounding in the sums must give constant rewards neither a spread nor a difference to find.
      const rounding = n[arm] * Number.EPSILON * (mean[arm] - centre);
      const estimate = rewards.squares(lane, arm) / (n[arm] - 1);
      variance[arm] = estimate > rounding * rounding ? estimate : 0;
      if (means && sds?.[arm] === 0) mean[arm] = means[arm];
    }
    return sample;
  };
}

export const successes = ({ n, mean }: Sample, arm: number): number => Math.round(n[arm] * mean[arm]);

/** The first arm with the highest mean, among those with a reward. */
export function leader({ n, mean }: Sample): number {
  let best = NO_ARM;
  for (let arm = 0; arm < n.length; arm++) {
    if (n[arm] > 0 && (best === NO_ARM || mean[arm] > mean[best])) best = arm;
  }
  return best;
}

/** The variance of an arm's sample mean, or NaN while too little is known of it. */
export function varianceOfMean({ n, variance }: Sample, arm: number, sds?: ArrayLike<number>): number {
  if (sds) return n[arm] > 0 ? (sds[arm] * sds[arm]) / n[arm] : NaN;
  return n[arm] >= ENOUGH_FOR_VARIANCE && variance[arm] > 0 ? variance[arm] / n[arm] : NaN;
}
