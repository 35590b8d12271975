import { abs, floor, greatest, type Int, laneArray, max, min, real, select, sqrt, when } from '../../kernel/index.ts';
import { around } from '../../kernel/interval.ts';
import type { Node } from '../../kernel/node.ts';
import type { Arm } from '../../model/arm-statistics.ts';
import type { PolicySetup } from '../../model/policy.ts';
import type { Lead } from '../accelerators.ts';
import { ARM, TOTAL, toIndex } from './expression.ts';
import { highest } from './scan.ts';
import type { StagedIndex } from './staging.ts';
import { trendOf } from './trend.ts';

const NANOSECONDS_AN_ARM = { cheap: 2, fair: 5, costly: 45 };

/** No lead pays within this horizon, so a sweep of short cells is spared the proofs. */
export const TOO_SHORT_TO_LEAD = 1024;

/**
 * Stays on the leader for as long as its index is surely above every rival's. That needs an index that never falls
 * with the mean, never rises with n, and moves one way with t. Each try is longer after a success and shorter after a failure.
 */
export function leadOf(setup: PolicySetup, expression: Node, { index, work }: StagedIndex): Lead | undefined {
  const { arms, statistics } = setup;
  if (setup.fixed(({ horizon }) => horizon <= TOO_SHORT_TO_LEAD)) return undefined;
  const byT = setup.fixedBy((rangeOf) => {
    const at = new Map([[TOTAL.node, around(1, Math.max(1, rangeOf(setup.horizon).high - 1))]]);
    const [mean, n, t] = (['mean', 'n', 't'] as const).map(
      (moving) => trendOf(expression, { fewest: 1, rangeOf, moving, at }).direction,
    );
    return mean >= 0 && n <= 0 && !Number.isNaN(t) ? t : undefined;
  });
  if (byT === undefined) return undefined;
  const [leader, span] = [laneArray(1, 'int'), laneArray(1)];
  const unstaged = toIndex(expression);

  return {
    cost: 35 + (arms + 1) * NANOSECONDS_AN_ARM[work],
    plan({ t }, leap) {
      const [arm, rounds] = [statistics.of(leader.get()), min(span.get().add(1), leap.rounds())];
      const later = rounds.sub(1);
      const [worstT, bestT] = byT < 0 ? [t.add(later), t] : [t, t.add(later)];
      const n = arm.n.add(later);
      const worst = { number: arm.number, n, mean: leap.lowestMean(arm, later), inverseRootN: real(1).div(sqrt(n)) };
      const ofRival = (other: Int) => select(other.eq(arm.number), -Infinity, index(statistics.of(other), bestT));
      const [lowest, rival] = [unstaged(worst as Arm, worstT), greatest(arms, ofRival)];
      // The two are rounded differently, and a tie must not pass for a lead.
      const safe = lowest
        .sub(abs(lowest).mul(2 ** -46))
        .gt(rival)
        .and(arm.n.gt(0));
      span.set(0, select(safe, max(span.get(), floor(rounds.mul(1.5))), floor(later.mul(0.3))));
      leap.atMost(select(safe, rounds, later.eq(0).real()));
      when(safe.not().and(later.eq(0)), () =>
        leader.set(
          0,
          highest(setup, (other) => index(statistics.of(other), t)),
        ),
      );
      leap.on(leader.get());
    },
    indexAt(rangeOf, mean, n, t) {
      const values = [
        [ARM.mean, mean],
        [ARM.n, n],
        [ARM.inverseRootN, 1 / Math.sqrt(n)],
        [TOTAL, t],
      ] as const;
      const at = new Map(values.map(([{ node }, value]) => [node, around(value)]));
      return trendOf(expression, { fewest: 1, rangeOf, at }).high;
    },
  };
}
