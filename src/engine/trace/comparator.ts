import { abs, type Int, laneArray, type Real, select } from '../../kernel/index.ts';
import { ROUNDING, roundingGap } from '../../model/facts.ts';
import type { RunningEnvironment } from './environment.ts';
import type { Tracing } from './tracing.ts';

/** What regret is measured against: the arm with the best mean in each round. */
export function traceComparator({ fixed, input }: Tracing, environment: RunningEnvironment) {
  const [mean, gap, best, optimal] = [laneArray(1), laneArray(1), laneArray(1), laneArray(1, 'bool')];
  // Listed means that differ only by rounding have been made equal already.
  const listed = fixed(({ facts }) => facts.means !== undefined);
  const rounding = fixed(({ facts }) => facts.spread !== undefined)
    ? input(({ facts }) => roundingGap(facts))
    : undefined;

  function compare(arm: Int) {
    const top = environment.best();
    const difference = top.sub(environment.mean(arm));
    const isBest = difference.le(listed ? 0 : (rounding ?? abs(top).mul(ROUNDING)));
    return { isBest, gap: listed ? difference : select(isBest, 0, difference) };
  }

  return {
    gapOf: (arm: Int): Real => compare(arm).gap,
    /** Notes what the arm in play is worth. While the means stand still, that holds until another is chosen. */
    assess(arm: Int): void {
      mean.set(0, environment.mean(arm));
      best.set(0, environment.best());
      const compared = compare(arm);
      gap.set(0, compared.gap);
      optimal.set(0, compared.isBest);
    },
    mean: () => mean.get(),
    gap: () => gap.get(),
    /** The mean that the comparator earns in this round. */
    best: () => best.get(),
    optimal,
  };
}

export type Comparator = ReturnType<typeof traceComparator>;
