import { each, exp, laneArray, log, max, min, type Real, real, select, sqrt } from '../../kernel/index.ts';
import type { Memory } from '../../model/arm-statistics.ts';
import { derived } from '../../model/derived.ts';
import { asMemory } from './memory.ts';

export const discountParameter = derived(
  {
    doc: 'Each new reward multiplies the weight of all earlier ones, of every arm, by this; by default 1 − 1 / (4 √T)',
    min: 0.001,
    max: 1,
  },
  ({ horizon }) => 1 - 1 / (4 * Math.sqrt(horizon)),
);

/** Counts fade no further, so that 1 / √n stays finite. */
const FADED = 1e-200;

/** Statistics in which a reward weighs `discount` to the power of the rewards learnt since. */
export function discounted({
  arms,
  parameters: { discount },
}: {
  arms: number;
  parameters: { discount: Real };
}): Memory {
  const [counts, means, variances, inverseRoots] = [0, 1, 2, 3].map(() => laneArray(arms));
  const sumOfWeights = (t: Real) => real(1).sub(exp(t.mul(log(discount))));
  return asMemory(arms, {
    of(number) {
      const [n, mean, variance, inverseRootN] = [counts, means, variances, inverseRoots].map((all) => all.get(number));
      return { number, n, mean, variance, inverseRootN, sum: n.mul(mean), squares: n.mul(variance) };
    },
    total: (t) => select(discount.lt(1), sumOfWeights(t).div(real(1).sub(discount)), t),
    learn(arm, reward) {
      each(arms, (other) => {
        counts.set(other, max(counts.get(other).mul(discount), FADED));
        inverseRoots.set(other, min(inverseRoots.get(other).mul(real(1).div(sqrt(discount))), 1 / Math.sqrt(FADED)));
      });
      // West's (1979) weighted update.
      const [share, error] = [real(1).div(counts.add(arm, 1)), reward.sub(means.get(arm))];
      means.add(arm, error.mul(share));
      variances.set(arm, variances.get(arm).add(error.mul(error).mul(share)).mul(real(1).sub(share)));
      inverseRoots.set(arm, sqrt(share));
    },
  });
}
