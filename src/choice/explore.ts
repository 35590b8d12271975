import { isPure } from '../kernel/effects.ts';
import { bool, floor, type Int, int, min, type Real, rarely, real, select, variable } from '../kernel/index.ts';
import type { Policy, Round } from '../model/policy.ts';
import type { Arms } from './index/scan.ts';
import { streakOf, withStreak } from './streak.ts';
import type { Weights } from './weights.ts';

/** A uniform below epsilon, scaled up, also says which arm to explore. */
const anyArmIfBelow = (arms: number, uniform: Real, epsilon: Real, favourite: Int): Int =>
  select(uniform.lt(epsilon), floor(min(uniform.mul(real(arms).div(min(epsilon, 1))), arms - 1)).int(), favourite);

/** Any of the arms with probability `epsilon`, else the favourite. */
export const exploreOr = ({ arms, random }: Arms, epsilon: Real, favourite: Int): Int =>
  anyArmIfBelow(arms, random.uniform(), epsilon, favourite);

/** Any of the arms with probability `epsilon`, else one in proportion to its weight. */
export function exploreOrDraw({ arms, random }: Arms, epsilon: Real, weights: Pick<Weights, 'draw'>): Int {
  const uniform = random.uniform();
  return anyArmIfBelow(
    arms,
    uniform,
    epsilon,
    weights.draw(uniform.sub(epsilon).mul(real(1).div(real(1).sub(epsilon)))),
  );
}

/** `exploreOr` for a whole policy, with an epsilon that may depend on the round. */
export function exploring(setup: Arms, policy: Policy, epsilonOf: (round: Round) => Real): Policy {
  const choose = (round: Round) => exploreOr(setup, epsilonOf(round), policy.choose(round));
  const streak = streakOf(policy.choose);
  const example = { round: int(1), step: int(0), t: real(1), feature: () => real(0) };
  if (!streak || !isPure(() => epsilonOf(example))) return { ...policy, choose };
  return {
    ...policy,
    choose: withStreak(choose, (last, round) => {
      const { continues, otherwise, overruled } = streak(last, round);
      if (!overruled) return { continues: bool(false), otherwise: () => choose(round) };
      const [uniform, epsilon] = [setup.random.uniform(), epsilonOf(round)];
      return {
        continues: continues.and(uniform.ge(epsilon)),
        otherwise() {
          const arm = variable(anyArmIfBelow(setup.arms, uniform, epsilon, int(0)));
          overruled();
          rarely(uniform.ge(epsilon), () => arm.set(otherwise()));
          return arm.get();
        },
        overruled,
      };
    }),
  };
}
