import { square } from '../maths/elementary.ts';
import { InputError } from '../messages/errors.ts';
import { type Column, dropRows, withUsedLabels } from './columns.ts';
import { quote } from './source.ts';
import type { Missing } from './tidy.ts';

/** Arms × periods. */
const MAX_GROUPS = 10_000_000;

/** One arm's rewards in one period, for each arm in turn: group `arm × periods + period`. */
export interface Groups {
  periods: number;
  counts: Float64Array;
  means: Float64Array;
  /** The sums of squared deviations from the means. */
  squares: Float64Array;
}

function emptyGroups(arms: number, periods: number): Groups {
  if (arms * periods > MAX_GROUPS) {
    throw new InputError(`${arms} arms in ${periods} periods pass the limit of ${MAX_GROUPS}; use longer periods`);
  }
  const [counts, means, squares] = [0, 0, 0].map(() => new Float64Array(arms * periods));
  return { periods, counts, means, squares };
}

/** Arms can be compared only over the periods that all of them have. Gives the columns without the rows of others. */
export function inSharedPeriods(columns: [arms: Column, periods: Column, ...Column[]], missing?: Missing): Column[] {
  const [{ values: arms, labels: armNames = [] }, { values: periods, labels: periodNames = [] }] = columns;
  const { counts } = emptyGroups(armNames.length, periodNames.length);
  for (let row = 0; row < arms.length; row++) counts[arms[row] * periodNames.length + periods[row]]++;
  const absentArm = periodNames.map((_, period) =>
    armNames.find((_, arm) => !counts[arm * periodNames.length + period]),
  );
  const gap = absentArm.findIndex((arm) => arm !== undefined);
  if (gap < 0) return columns;
  const example = `arm ${quote(absentArm[gap] ?? '')} has no data in period ${quote(periodNames[gap])}`;
  if (!absentArm.includes(undefined)) throw new InputError(`no period has every arm: ${example}; use longer periods`);
  if (missing !== 'skip')
    throw new InputError(`${example}; set \`missing: skip\` to use only the periods that every arm has`);
  const length = dropRows(
    columns,
    Uint8Array.from(periods, (period) => Number(absentArm[period] !== undefined)),
  );
  return columns.map(({ values, labels }) => withUsedLabels({ values: values.subarray(0, length), labels }));
}

/** Without `trials`, each row is one reward. With them, `amounts` are successes. */
export function groupByPeriod(
  arms: Column,
  periods: Column,
  amounts: Column['values'],
  trials?: Column['values'],
): Groups {
  const groups = emptyGroups(arms.labels?.length ?? 0, periods.labels?.length ?? 0);
  const { counts, means, squares } = groups;
  const groupOf = (row: number) => arms.values[row] * groups.periods + periods.values[row];
  for (let row = 0; row < amounts.length; row++) {
    counts[groupOf(row)] += trials ? trials[row] : 1;
    means[groupOf(row)] += amounts[row];
  }
  for (const [group, count] of counts.entries()) means[group] /= count;
  if (trials) for (const [group, mean] of means.entries()) squares[group] = counts[group] * mean * (1 - mean);
  else
    for (let row = 0; row < amounts.length; row++) squares[groupOf(row)] += square(amounts[row] - means[groupOf(row)]);
  return groups;
}

const sumOver = (length: number, term: (index: number) => number): number => {
  let sum = 0;
  for (let index = 0; index < length; index++) sum += term(index);
  return sum;
};

/**
 * Each arm's mean over the periods, and that mean's variance. This is a two-way analysis of unweighted means: what
 * moves all arms alike in a period is no error, and what is left beyond sampling noise is a random interaction of arm
 * and period, whose variance is estimated by moments.
 */
export function meansOverPeriods({ periods, counts, means, squares }: Groups): { mean: number; variance: number }[] {
  const arms = counts.length / periods;
  const over = (arm: number, term: (group: number) => number) =>
    sumOver(periods, (period) => term(arm * periods + period)) / periods;
  const armMeans = Array.from({ length: arms }, (_, arm) => over(arm, (group) => means[group]));
  const deviation = (group: number) => means[group] - armMeans[Math.floor(group / periods)];
  const drift = Array.from(
    { length: periods },
    (_, period) => sumOver(arms, (arm) => deviation(arm * periods + period)) / arms,
  );
  const areAllSingle = counts.every((count) => count === 1);
  const noise = armMeans.map((_, arm) => {
    // A single reward shows no spread, so it is given the arm's. If all are single, the residuals hold their noise.
    const spread = over(arm, (group) => squares[group] / counts[group] + square(deviation(group)));
    const ofSingle = arms > 1 && areAllSingle ? 0 : spread;
    return over(arm, (group) => (counts[group] > 1 ? squares[group] / (counts[group] - 1) / counts[group] : ofSingle));
  });
  const freedom = (arms - 1) * (periods - 1);
  const residual = sumOver(counts.length, (group) => square(deviation(group) - drift[group % periods]));
  const interaction = freedom > 0 ? Math.max(0, residual / freedom - sumOver(arms, (arm) => noise[arm]) / arms) : 0;
  return armMeans.map((mean, arm) => ({ mean, variance: (noise[arm] + interaction) / periods }));
}
