import {
  type Bool,
  type Int,
  int,
  laneArray,
  loop,
  type Real,
  real,
  repeatUntil,
  select,
  variable,
  when,
} from '../kernel/index.ts';
import { ABSENT, MaxTree } from './index/max-tree.ts';
import type { Arms } from './index/scan.ts';

/** The arms that an elimination policy still plays, in turn and in their own order. */
export function survivors({ arms, random }: Arms) {
  const ranking = new MaxTree(arms);
  const [list, count, played] = [laneArray(arms, 'int'), laneArray(1, 'int'), laneArray(1, 'int')];

  function visit(body: (arm: Int) => void): void {
    const place = variable(int(0));
    repeatUntil(() => {
      body(list.get(place.get()));
      place.add(1);
      return place.get().ge(count.get());
    });
  }

  /** Call it at the end of a sweep. At least one arm must stay. */
  function keep(stays: (arm: Int) => Bool): void {
    const kept = variable(int(0));
    visit((arm) =>
      when(stays(arm), () => {
        list.set(kept.get(), arm);
        kept.add(1);
      }),
    );
    count.set(0, kept.get());
  }

  return {
    visit,
    start() {
      loop(arms, (arm) => list.set(arm, arm));
      count.set(0, arms);
    },
    count: (): Int => count.get(),
    /** Whether every rival has just had its turn. */
    sweepEnded: (): Bool => played.get().ge(count.get()).and(count.get().gt(1)),
    next(): Int {
      const place = select(played.get().ge(count.get()), 0, played.get());
      played.set(0, place.add(1));
      return list.get(place);
    },
    keep,
    /** Keeps so many of the highest scores, with ties broken at random. */
    keepBest(places: Real, score: (arm: Int) => Real) {
      ranking.start();
      ranking.build(() => real(ABSENT));
      visit((arm) => ranking.set(arm, score(arm)));
      const left = variable(places);
      repeatUntil(() => {
        const top = ranking.top();
        ranking.set(ranking.tied(top.key, random.below(top.count).real()), real(ABSENT));
        left.add(-1);
        return left.get().le(0);
      });
      keep((arm) => ranking.keys.get(arm).eq(ABSENT));
    },
    /** The last arm left, or -1. */
    winner: (): Int => select(count.get().eq(1), list.get(0), -1),
  };
}
