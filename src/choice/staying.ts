import {
  abs,
  type Bool,
  floor,
  greatest,
  type Int,
  laneArray,
  max,
  min,
  type Real,
  select,
  when,
} from '../kernel/index.ts';
import type { Arm, Term } from '../model/arm-statistics.ts';
import type { PolicySetup } from '../model/policy.ts';
import type { Leap } from './accelerators.ts';
import { type Arms, highest } from './index/scan.ts';

/** Bounds on the scores of the arms, over this round and some later ones in which only the leader is played. */
interface Scores {
  /** The leader's least, if its mean never falls below `mean`. */
  lowest(leader: Arm, mean: Real, later: Real): Real;
  highest(rival: Arm, later: Real): Real;
  now: Term;
}

/** Leaps on the arm that last had the highest score. Each try is longer after a success, and shorter after a failure. */
export function staying(setup: Arms & Pick<PolicySetup, 'statistics'>) {
  const { arms, statistics } = setup;
  const [leader, span] = [laneArray(1, 'int'), laneArray(1)];
  const rivalAt = (k: Int) => select(k.lt(leader.get()), k, k.add(1));
  return {
    leader: () => leader.get(),
    rivalAt,
    span: () => span.get(),
    /** Says whether the bounds have vouched for the leap. */
    attempt(leap: Leap, scores: Scores): Bool {
      const [arm, rounds] = [statistics.of(leader.get()), min(span.get().add(1), leap.rounds())];
      const later = rounds.sub(1);
      const lowest = scores.lowest(arm, leap.lowestMean(arm, later), later);
      const rival = greatest(arms - 1, (k) => scores.highest(statistics.of(rivalAt(k)), later));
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
          highest(setup, (other) => scores.now(statistics.of(other))),
        ),
      );
      leap.on(leader.get());
      return safe;
    },
  };
}
