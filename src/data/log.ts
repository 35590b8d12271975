import { InputError } from '../messages/errors.ts';
import type { Column, ColumnRequest, Plays } from './columns.ts';
import { type Dataset, type Features, sharedFloats, sharedIndices, type Weights } from './dataset.ts';
import { sortLabels } from './labels.ts';
import { groupByPeriod, inSharedPeriods, meansOverPeriods } from './periods.ts';
import { type Input, readColumns } from './read.ts';
import { resample, withVariance } from './resample.ts';
import { type ColumnName, quoteColumn } from './source.ts';
import { measureSpread, stratify } from './stratify.ts';
import type { Missing } from './tidy.ts';
import { type ArmColumns, readWide, toLong } from './wide.ts';

export interface LogColumns {
  arm: ColumnName;
  reward: ColumnName;
  period?: ColumnName;
  propensity?: ColumnName;
  features?: readonly ColumnName[];
  /** Features that hold names even where these look like numbers. */
  categories?: readonly ColumnName[];
}

type Values = Column['values'];

const MAX_CATEGORIES = 200;
/** Less than any log can make up for; the squares of much smaller weights would vanish. */
const MIN_PROPENSITY = 1e-100;

/** Turns propensities into the chance that rejection sampling keeps each row; nothing if it keeps all. */
function toWeights(propensities: Values): Values | undefined {
  let least = 1;
  let most = 0;
  for (let row = 0; row < propensities.length; row++) {
    least = Math.min(least, propensities[row]);
    most = Math.max(most, propensities[row]);
  }
  if (least === most) return undefined;
  if (least < MIN_PROPENSITY) throw new InputError(`a propensity of ${least} is too small to replay`);
  for (let row = 0; row < propensities.length; row++) propensities[row] = least / propensities[row];
  return propensities;
}

function scatter(values: Values, places: Values, into: Float64Array, offset = 0, stride = 1): Float64Array {
  for (let row = 0; row < places.length; row++) into[offset + stride * places[row]] = values[row];
  return into;
}

function packWeights(weights: Values, places: Values, starts: Uint32Array): Weights {
  const before = scatter(weights, places, sharedFloats(places.length + 1), 1);
  for (let row = 1; row < before.length; row++) before[row] += before[row - 1];
  const guide = sharedIndices(places.length);
  for (let stratum = 0; stratum + 1 < starts.length; stratum++) {
    const [start, end] = [starts[stratum], starts[stratum + 1]];
    const step = (before[end] - before[start]) / (end - start);
    for (let place = start, row = start; place < end; place++) {
      while (row + 1 < end && before[row + 1] <= before[start] + (place - start) * step) row++;
      guide[place] = row;
    }
  }
  return { before, guide };
}

function packFeatures(columns: readonly Column[], names: readonly ColumnName[], places: Values): Features {
  const values = sharedFloats(places.length * columns.length);
  const categories = columns.map((column, offset) => {
    const count = column.labels?.length ?? 0;
    if (count > MAX_CATEGORIES) {
      throw new InputError(
        `feature ${quoteColumn(names[offset])} has ${count} categories; the limit is ${MAX_CATEGORIES}`,
      );
    }
    scatter((count > 0 ? sortLabels(column) : column).values, places, values, offset, columns.length);
    return count;
  });
  return { categories, values };
}

/** Gives the dataset, and each row's place in it. `variances` are of the arms' means, where rows are not independent. */
function pack({ arms: { values: codes, labels: arms }, rewards }: Plays, weights?: Values, variances?: number[]) {
  const spread = measureSpread(arms.length, codes, rewards);
  const byArm = stratify(codes, rewards, weights, spread);
  const places = codes;
  const rows = places.length;
  const { rowsOfArm, binary, low, high } = spread;
  const isVaried = byArm.some((strata) => strata.some(({ constant }) => !constant));
  const { strata, means } = resample(
    variances ? byArm.map((own, arm) => withVariance(own, variances[arm])) : byArm,
    binary,
  );
  const dataset: Dataset = {
    arms,
    rows,
    rowsOfArm,
    binary,
    low,
    high,
    strata,
    means,
    rewards: isVaried ? scatter(rewards, places, sharedFloats(rows)) : undefined,
    weights: weights && packWeights(weights, places, strata.start),
  };
  return { dataset, places };
}

/** A row weighs the less, the more rows its arm has in its period. */
function packByPeriod(plays: Plays, allPeriods: Column, missing?: Missing): Dataset {
  const [arms, periods, { values: rewards }] = inSharedPeriods(
    [plays.arms, allPeriods, { values: plays.rewards }],
    missing,
  );
  const groups = groupByPeriod(arms, periods, rewards);
  const weights = Float64Array.from(
    arms.values,
    (arm, row) => 1 / groups.counts[arm * groups.periods + periods.values[row]],
  );
  const variances = meansOverPeriods(groups).map(({ variance }) => variance);
  return pack({ arms: { values: arms.values, labels: plays.arms.labels }, rewards }, weights, variances).dataset;
}

/** Files with one row for each time an arm was played. */
export async function loadLog(input: Input, names: LogColumns): Promise<Dataset> {
  const { period, propensity, categories = [] } = names;
  const featureNames = [...new Set([...(names.features ?? []), ...categories])];
  const requests: ColumnRequest[] = [
    { name: names.arm, kind: 'arm' },
    { name: names.reward, kind: 'reward' },
    ...featureNames.map((name) => ({ name, kind: categories.includes(name) ? 'category' : 'feature' }) as const),
  ];
  if (period !== undefined) requests.push({ name: period, kind: 'period' });
  else if (propensity !== undefined) requests.push({ name: propensity, kind: 'probability' });
  const [arms, { values: rewards }, ...features] = await readColumns(input, requests);
  const [weighing] = features.splice(featureNames.length);
  const plays = { arms: sortLabels(arms), rewards };
  if (period !== undefined) return packByPeriod(plays, weighing, input.missing);
  const { dataset, places } = pack(plays, weighing && toWeights(weighing.values));
  return features.length > 0 ? { ...dataset, features: packFeatures(features, featureNames, places) } : dataset;
}

/** Files with a column of rewards for each arm. */
export async function loadWide(input: Input, arms: ArmColumns, period?: ColumnName): Promise<Dataset> {
  const plays = toLong(await readWide(input, arms, period));
  return plays.periods ? packByPeriod(plays, plays.periods, input.missing) : pack(plays).dataset;
}
