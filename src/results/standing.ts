import { slabFloats } from '../maths/slab.ts';
import type { Score } from '../model/tally.ts';

/** What a comparison needs of a cell's score. */
export interface Standing extends Pick<Score, 'measure' | 'mean' | 'dataShifts'> {
  /** How far each group of replicates moves the mean. Groups are independent, and hold the same luck in every cell. */
  shifts: Float64Array;
}

const [briefly, lasting] = [slabFloats(), slabFloats()];

export function standingOf({ measure, mean, groupSums, groupCounts, dataShifts }: Score): Standing {
  let replicates = 0;
  for (const count of groupCounts) replicates += count;
  const groups = groupCounts.findLastIndex((count) => count > 0) + 1;
  const shifts = briefly(groups);
  for (let group = 0; group < groups; group++) {
    shifts[group] = (groupSums[group] - mean * groupCounts[group]) / replicates;
  }
  return { measure, mean, shifts, dataShifts };
}

export function copyStanding({ measure, mean, shifts, dataShifts }: Standing): Standing {
  const copy = lasting(shifts.length);
  copy.set(shifts);
  return { measure, mean, shifts: copy, dataShifts: dataShifts?.slice() };
}
