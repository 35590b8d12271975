import * as maths from '../maths/elementary.ts';
import { min } from './math.ts';
import type { SharedArray } from './memory.ts';
import { type Int, type Real, select } from './value.ts';

/**
 * Binary search without branches: the last place from `first` to `last` whose value is at most `target`. The values
 * rise, over at most `longest` places.
 */
export function lastAtMost(values: SharedArray, target: Real, first: Int, last: Int, longest: number): Int {
  let place = first;
  for (let level = Math.ceil(maths.log2(longest)) - 1; level >= 0; level--) {
    const probe = min(place.add(2 ** level), last);
    place = select(values.get(probe).le(target), probe, place);
  }
  return place;
}
