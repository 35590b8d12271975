import { InputError } from '../messages/errors.ts';
import type { Dataset } from './dataset.ts';
import { withoutTotal } from './labels.ts';
import type { Mark } from './numbers.ts';
import { readColumns } from './read.ts';
import { resample, type Stratum } from './resample.ts';
import { quote } from './source.ts';

export interface SummaryColumns {
  arm: string;
  trials: string;
  successes: string;
}

const outcome = (mean: number, count: number): Stratum => ({
  length: 0,
  weight: count,
  squaredWeight: count,
  mean,
  constant: true,
});

/** A table of trials and successes. Arms keep the file's order, and an arm's rows are added up. */
export async function loadSummary(path: string, names: SummaryColumns, mark?: Mark): Promise<Dataset> {
  const requests = [
    { name: names.arm, kind: 'label' },
    { name: names.trials, kind: 'count' },
    { name: names.successes, kind: 'count', atMost: 1 },
  ] as const;
  const [{ values: codes, labels: arms = [] }, ...counts] = withoutTotal(await readColumns(path, requests, mark));
  const [trials, successes] = counts.map(({ values }) => {
    const sums = new Float64Array(arms.length);
    for (let row = 0; row < codes.length; row++) sums[codes[row]] += values[row];
    return sums;
  });
  if (trials.includes(0)) throw new InputError(`arm ${quote(arms[trials.indexOf(0)])} has no trials; delete its row`);
  const byArm = arms.map((_, arm) => [outcome(0, trials[arm] - successes[arm]), outcome(1, successes[arm])]);
  return {
    arms,
    rows: trials.reduce((sum, count) => sum + count),
    rowsOfArm: trials,
    binary: true,
    low: 0,
    high: 1,
    ...resample(byArm, true),
  };
}
