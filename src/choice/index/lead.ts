import { type Real, real, sqrt } from '../../kernel/index.ts';
import { around } from '../../kernel/interval.ts';
import type { Node } from '../../kernel/node.ts';
import type { Arm } from '../../model/arm-statistics.ts';
import type { PolicySetup } from '../../model/policy.ts';
import type { Contest, Lead } from '../accelerators.ts';
import { staying } from '../staying.ts';
import { ARM, TOTAL, toIndex } from './expression.ts';
import type { StagedIndex } from './staging.ts';
import { trendOf } from './trend.ts';

const NANOSECONDS_AN_ARM = { cheap: 2, fair: 5, costly: 45 };
/** Roughly the nanoseconds of a late round, nearly all of which continue a streak. */
const ROUND_IN_STREAK = 3;

/** No lead pays within this horizon, so a sweep of short cells is spared the proofs. */
export const TOO_SHORT_TO_LEAD = 1024;

/**
 * Stays on the leader for as long as its index is surely above every rival's. That needs an index that never falls
 * with the mean, never rises with n, and moves one way with t.
 */
export function leadOf(setup: PolicySetup, expression: Node, { index, work }: StagedIndex): Lead | undefined {
  if (setup.fixed(({ horizon }) => horizon <= TOO_SHORT_TO_LEAD)) return undefined;
  const byT = setup.fixedBy((rangeOf) => {
    const at = new Map([[TOTAL.node, around(1, Math.max(1, rangeOf(setup.horizon).high - 1))]]);
    const [mean, n, t] = (['mean', 'n', 't'] as const).map(
      (moving) => trendOf(expression, { fewest: 1, rangeOf, moving, at }).direction,
    );
    return mean >= 0 && n <= 0 && !Number.isNaN(t) ? t : undefined;
  });
  if (byT === undefined) return undefined;
  const [unstaged, { attempt }] = [toIndex(expression), staying(setup)];

  function indexAt(rangeOf: Contest['rangeOf'], mean: number, n: number, t: number): number {
    const values = [
      [ARM.mean, mean],
      [ARM.n, n],
      [ARM.inverseRootN, 1 / Math.sqrt(n)],
      [TOTAL, t],
    ] as const;
    const at = new Map(values.map(([{ node }, value]) => [node, around(value)]));
    return trendOf(expression, { fewest: 1, rangeOf, at }).high;
  }

  return {
    cost: 35 + (setup.arms + 1) * NANOSECONDS_AN_ARM[work],
    roundCost: ROUND_IN_STREAK,
    plan({ t }, leap) {
      const [worstT, bestT] = [byT < 0, byT >= 0].map((last) => (later: Real) => (last ? t.add(later) : t));
      attempt(leap, {
        lowest(arm, mean, later) {
          const n = arm.n.add(later);
          return unstaged({ number: arm.number, n, mean, inverseRootN: real(1).div(sqrt(n)) } as Arm, worstT(later));
        },
        highest: (arm, later) => index(arm, bestT(later)),
        now: (arm) => index(arm, t),
      });
    },
    // A rival is dropped when a play takes its index below the leader's, so its margin is about the step of that play.
    triesAt(t, { rangeOf, best, gap, spread }) {
      const leaders = indexAt(rangeOf, best, t, t);
      let plays = 1;
      while (plays < t && indexAt(rangeOf, best - gap, plays, t) > leaders) plays *= 2;
      return plays < t / 4 ? (5 * plays * (spread + gap)) / (spread + gap / 2) : Infinity;
    },
  };
}
