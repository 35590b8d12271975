import { square } from '../maths/elementary.ts';
import { InputError } from '../messages/errors.ts';
import type { Column, ColumnRequest } from './columns.ts';
import type { Dataset } from './dataset.ts';
import { groupByPeriod, inSharedPeriods, meansOverPeriods } from './periods.ts';
import { type Input, readColumns } from './read.ts';
import { resample, type Stratum, withVariance } from './resample.ts';
import { type ColumnName, quote, quoteColumn } from './source.ts';

export interface SummaryColumns {
  arm: ColumnName;
  trials: ColumnName;
  successes: ColumnName;
  period?: ColumnName;
}

type Values = Column['values'];

const outcomes = (trials: number, successes: number): Stratum[] =>
  [trials - successes, successes].map((count, mean) => ({
    length: 0,
    weight: count,
    squaredWeight: count,
    mean,
    constant: true,
  }));

function sumByArm({ values: codes, labels = [] }: Column, term: (row: number, arm: number) => number): Float64Array {
  const sums = new Float64Array(labels.length);
  for (let row = 0; row < codes.length; row++) sums[codes[row]] += term(row, codes[row]);
  return sums;
}

const tooMany = (whose: string, successes: number, trials: number, names: SummaryColumns) =>
  new InputError(
    `${whose} has ${successes} in column ${quoteColumn(names.successes)}, ` +
      `more than its ${trials} in column ${quoteColumn(names.trials)}`,
  );

/**
 * Adds up each arm's rows. Where they differ by more than chance, as days do under drift, each row is a cluster: the
 * variance is the cluster-robust one, corrected for leverage (Bell and McCaffrey 2002).
 */
function pooled(arms: Column, trials: Values, successes: Values, names: SummaryColumns): Stratum[][] {
  const [allTrials, allSuccesses] = [trials, successes].map((counts) => sumByArm(arms, (row) => counts[row]));
  const squares = sumByArm(arms, (row, arm) => {
    const share = trials[row] / allTrials[arm];
    return share < 1 ? square(successes[row] - share * allSuccesses[arm]) / (1 - share) : 0;
  });
  return (arms.labels ?? []).map((label, arm) => {
    const [count, hits] = [allTrials[arm], allSuccesses[arm]];
    if (hits > count) throw tooMany(`arm ${quote(label)}`, hits, count, names);
    const isOverdispersed = squares[arm] > hits * (1 - hits / count);
    return isOverdispersed ? withVariance(outcomes(count, hits), squares[arm] / square(count)) : outcomes(count, hits);
  });
}

function byPeriod(
  arms: Column,
  periods: Column,
  trials: Values,
  successes: Values,
  names: SummaryColumns,
): Stratum[][] {
  const groups = groupByPeriod(arms, periods, successes, trials);
  const { counts, means } = groups;
  const over = means.findIndex((mean) => mean > 1);
  if (over >= 0) {
    const [arm, period] = [Math.floor(over / groups.periods), over % groups.periods];
    const isIn = (row: number) => arms.values[row] === arm && periods.values[row] === period;
    const hits = sumByArm(arms, (row) => (isIn(row) ? successes[row] : 0))[arm];
    const whose = `in period ${quote(periods.labels?.[period] ?? '')}, arm ${quote(arms.labels?.[arm] ?? '')}`;
    throw tooMany(whose, hits, counts[over], names);
  }
  return meansOverPeriods(groups).map(({ mean, variance }, arm) => {
    const own = counts.subarray(arm * groups.periods, (arm + 1) * groups.periods);
    const effectiveTrials = square(own.length) / own.reduce((sum, count) => sum + 1 / count, 0);
    return withVariance(outcomes(effectiveTrials, mean * effectiveTrials), variance);
  });
}

/** A table of trials and successes. Arms keep the order of the files. */
export async function loadSummary(input: Input, names: SummaryColumns): Promise<Dataset> {
  const requests: ColumnRequest[] = [
    { name: names.arm, kind: 'arm' },
    { name: names.trials, kind: 'count' },
    { name: names.successes, kind: 'count' },
  ];
  if (names.period !== undefined) requests.push({ name: names.period, kind: 'period' });
  let [arms, trials, successes, periods] = await readColumns(input, requests);
  if (periods) [arms, periods, trials, successes] = inSharedPeriods([arms, periods, trials, successes], input.missing);
  const byArm = periods
    ? byPeriod(arms, periods, trials.values, successes.values, names)
    : pooled(arms, trials.values, successes.values, names);
  const rowsOfArm = sumByArm(arms, (row) => trials.values[row]);
  return {
    arms: arms.labels ?? [],
    rows: rowsOfArm.reduce((sum, count) => sum + count),
    rowsOfArm,
    binary: true,
    low: 0,
    high: 1,
    ...resample(byArm, true),
  };
}
