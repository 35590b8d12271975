import { isPure } from '../kernel/effects.ts';
import { bool, floor, type Int, int, max, min, type Real, rarely, real, select, variable } from '../kernel/index.ts';
import type { Policy, Round } from '../model/policy.ts';
import { accelerated, acceleratorsOf, type PlanLeap, type Streak } from './accelerators.ts';
import type { Arms } from './index/scan.ts';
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

/** `exploreOr` for a whole policy, with an epsilon that may depend on the rewards learnt. */
export function exploring(setup: Arms, policy: Policy, epsilonAt: (t: Real) => Real): Policy {
  const choose = (round: Round) => exploreOr(setup, epsilonAt(round.t), policy.choose(round));
  const inner = isPure(() => epsilonAt(real(1))) ? acceleratorsOf(policy.choose) : {};
  const streak: Streak = (last, round) => {
    const { continues, otherwise, overruled } = (inner.streak as Streak)(last, round);
    if (!overruled) return { continues: bool(false), otherwise: () => choose(round) };
    const [uniform, epsilon] = [setup.random.uniform(), epsilonAt(round.t)];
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
  };
  const plan: PlanLeap = (round, leap) => {
    inner.allocation?.plan(round, leap);
    leap.mix(min(max(epsilonAt(round.t), 0), 1));
  };
  const allocation = inner.allocation?.random ? { ...inner.allocation, plan, blind: false } : undefined;
  return { ...policy, choose: accelerated(choose, { streak: inner.streak && streak, allocation }) };
}
