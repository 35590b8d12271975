import { abs, floor, type Int, max, min, type Real, real, select } from '../../kernel/index.ts';
import type { Inputs } from '../../model/inputs.ts';
import { perArm } from '../../model/inputs.ts';
import { type Interval, UNIT } from '../magnitude.ts';

/** Two ways to keep a mean within its arm's limits. */
interface Limits {
  /** Whether all arms have the same limits. */
  alike: boolean;
  cut(arm: Int, mean: Real): Real;
  reflect(arm: Int, mean: Real): Real;
}

/** The distance to the nearest multiple of `period`, which is where mirrors at 0 and half the period send x. */
const fold = (x: Real, period: Real, frequency: Real): Real => abs(x.sub(floor(x.mul(frequency).add(0.5)).mul(period)));

/** The setting is each arm's limits, both finite or both infinite. */
export function traceLimits(inputs: Inputs<readonly Interval[]>, arms: number): Limits {
  const allAre = (limits: readonly Interval[], [low, high]: Interval) =>
    limits.every((own) => own[0] === low && own[1] === high);
  const alike = inputs.fixed((limits) => allAre(limits, limits[0]));
  if (inputs.fixed((limits) => limits.every(([low]) => !Number.isFinite(low)))) {
    return { alike, cut: (_, mean) => mean, reflect: (_, mean) => mean };
  }
  // Probabilities are the usual case, and walk a third quicker with their limits as constants.
  if (inputs.fixed((limits) => allAre(limits, UNIT))) {
    return { alike, cut: (_, mean) => min(max(mean, 0), 1), reflect: (_, mean) => fold(mean, real(2), real(0.5)) };
  }
  const each = (read: (limits: Interval) => number) => perArm({ ...inputs, arms }, (limits) => limits.map(read));
  const [lowOf, highOf] = [each(([low]) => low), each(([, high]) => high)];
  const frequencyOf = each(([low, high]) => 0.5 / (high - low));
  const cut = (arm: Int, mean: Real): Real => min(highOf(arm), max(lowOf(arm), mean));
  return {
    alike,
    cut,
    reflect(arm, mean) {
      const [low, high] = [lowOf(arm), highOf(arm)];
      // Equal limits give a NaN here, which `cut` passes over.
      const folded = low.add(fold(mean.sub(low), high.sub(low).mul(2), frequencyOf(arm)));
      return select(mean.lt(low).or(mean.gt(high)), cut(arm, folded), mean);
    },
  };
}
