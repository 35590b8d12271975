import type { Dataset } from '../../data/dataset.ts';
import { keptRows } from '../../data/draw.ts';
import { type ColumnName, quote, quoteColumn } from '../../data/source.ts';
import * as maths from '../../maths/elementary.ts';
import { InputError } from '../../messages/errors.ts';

const LEAST_ROUNDS = 30;
/** A uniform log exceeds this about twice in 10,000. */
const PLAINLY_UNEVEN = 3.5;

const expectedRounds = (log: Dataset): number => keptRows(log, 0, log.arms.length) / log.arms.length;

/** Pearson's statistic for equal counts, as a standard normal by Wilson and Hilferty's cube root. */
function unevenness({ rows, rowsOfArm }: Dataset): number {
  const expected = rows / rowsOfArm.length;
  const freedom = rowsOfArm.length - 1;
  const statistic = rowsOfArm.reduce((sum, count) => sum + maths.square(count - expected) / expected, 0);
  const variance = 2 / (9 * freedom);
  return (maths.pow(statistic / freedom, 1 / 3) - 1 + variance) / Math.sqrt(variance);
}

/** Refuses a log on which replay would be biased, or too short to say anything. */
export function checkReplayable(log: Dataset, propensity: ColumnName | undefined): Dataset {
  const { arms, rows, rowsOfArm, weights } = log;
  if (!weights && unevenness(log) > PLAINLY_UNEVEN) {
    const [most, fewest] = [Math.max, Math.min].map((pick) => rowsOfArm.reduce((a, b) => pick(a, b)));
    const having = (count: number) => `${quote(arms[rowsOfArm.indexOf(count)])} has ${count}`;
    const fix =
      propensity === undefined
        ? 'name the column of logging probabilities as `propensity`'
        : `column ${quoteColumn(propensity)} gives every row the same probability, so check it`;
    throw new InputError(
      `the arms were plainly not chosen uniformly (of ${rows} rows, ${having(most)} and ${having(fewest)}), ` +
        `and replay would be biased; ${fix}`,
    );
  }
  const rounds = expectedRounds(log);
  if (rounds < LEAST_ROUNDS) {
    const reason = weights
      ? `the smallest propensity sets the share of the ${rows} rows that rejection sampling keeps`
      : `it keeps one in ${arms.length} of the ${rows} rows`;
    throw new InputError(
      `replay would accept about ${Math.min(Math.round(rounds), LEAST_ROUNDS - 1)} rounds and needs ${LEAST_ROUNDS}: ${reason}; ` +
        'log more rows, or explore more evenly',
    );
  }
  return log;
}
