import {
  ensure,
  type Int,
  int,
  laneArray,
  max,
  type Real,
  rarely,
  select,
  variable,
  when,
} from '../../kernel/index.ts';
import { MaxTree } from './max-tree.ts';
import { type Arms, highest, NAN_INDEX } from './scan.ts';

/** Finds the arm with the highest key, with ties broken uniformly at random, where few keys change in a round. */
interface Ranking {
  start?(): void;
  update(arm: Int, key: Real): void;
  best(): Int;
}

const SCREENED_UP_TO = 80;
/** An arm's tag is this plus its number, so a sum of tags shows whether it has one term, and which. */
const TAG = 256;

/** Rounding keeps the order of keys, so one that leads alone in float32 also leads in float64. */
function screen(setup: Arms, keyOf: (arm: Int) => Real): Ranking {
  const { arms } = setup;
  const rounded = laneArray(arms, 'single');
  return {
    update: (arm, key) => rounded.set(arm, key.single()),
    best() {
      const keys = Array.from({ length: arms }, (_, arm) => rounded.get(arm));
      const top = max(max(...keys.slice(0, Math.ceil(arms / 2))), max(...keys.slice(arms >> 1)));
      const tags = keys.map((key, arm) => select(key.eq(top), int(TAG + arm), 0)).reduce((a, b) => a.add(b));
      const chosen = variable(tags.sub(TAG));
      rarely(tags.ge(2 * TAG), () => chosen.set(highest(setup, keyOf)));
      return chosen.get();
    },
  };
}

function tournament({ arms, random }: Arms): Ranking {
  const tree = new MaxTree(arms);
  return {
    start: () => tree.start(),
    update: (arm, key) => tree.set(arm, key),
    best() {
      const { key, count, arm } = tree.top();
      const chosen = variable(arm);
      when(count.gt(1), () => chosen.set(tree.tied(key, random.below(count).real())));
      return chosen.get();
    },
  };
}

export function ranking(setup: Arms, keyOf: (arm: Int) => Real, neverNaN: boolean): Ranking {
  const found = setup.arms <= SCREENED_UP_TO ? screen(setup, keyOf) : tournament(setup);
  return {
    ...found,
    update(arm, key) {
      if (!neverNaN) ensure(key.eq(key), NAN_INDEX);
      found.update(arm, key);
    },
  };
}
