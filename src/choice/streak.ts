/** For a policy that mostly repeats its last arm, the engine asks only whether it does. Users never declare this. */
import { type Bool, type Int, laneArray, when } from '../kernel/index.ts';
import type { Arm } from '../model/arm-statistics.ts';
import type { Policy, Round } from '../model/policy.ts';

type Choose = Policy['choose'];

/** The same choice as `choose`, in two steps. Only `last` has the last arm's statistics until `otherwise`. */
export type Streak = (
  last: () => Arm,
  round: Round,
) => {
  continues: Bool;
  otherwise(): Int;
  /** Says that the next arm may not be the policy's own choice, unless `otherwise` follows. Not every streak bears it. */
  overruled?(): void;
};

/** A streak belongs to the function, so that a policy which replaces `choose` cannot inherit the wrong one. */
const streaks = new WeakMap<Choose, Streak>();

export const streakOf = (choose: Choose): Streak | undefined => streaks.get(choose);

export function withStreak(choose: Choose, streak: Streak | undefined): Choose {
  if (streak) streaks.set(choose, streak);
  return choose;
}

/** Puts something around a choice, and keeps its streak for the rounds that `allow` it. */
export function around(
  choose: Choose,
  wrap: (round: Round, ask: () => Int) => Int,
  allow?: (round: Round) => Bool,
): Choose {
  const streak = streakOf(choose);
  return withStreak(
    (round) => wrap(round, () => choose(round)),
    streak &&
      ((last, round) => {
        const { continues, otherwise, overruled } = streak(last, round);
        return {
          continues: allow ? continues.and(allow(round)) : continues,
          otherwise: () => wrap(round, otherwise),
          overruled,
        };
      }),
  );
}

/** The `until` of a stretch that never ends. */
export const FOR_GOOD = 2 ** 31 - 1;

/** A `choose` that plays the arm which `decide` gives, and asks again only once the `step` has reached `until`. */
export function inStretches(decide: (round: Round) => { arm: Int; until: Int }): Choose {
  const [arm, until] = [laneArray(1, 'int'), laneArray(1, 'int')];
  function begin(round: Round): Int {
    const stretch = decide(round);
    arm.set(0, stretch.arm);
    until.set(0, stretch.until);
    return arm.get();
  }
  const continues = ({ step }: Round) => step.lt(until.get());
  function choose(round: Round): Int {
    when(continues(round).not(), () => begin(round));
    return arm.get();
  }
  return withStreak(choose, (_, round) => ({ continues: continues(round), otherwise: () => begin(round) }));
}
