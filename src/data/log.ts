import { InputError } from '../messages/errors.ts';
import type { Column, ColumnRequest } from './columns.ts';
import { type Dataset, type Features, sharedFloats, sharedIndices, type Weights } from './dataset.ts';
import { sortLabels, withoutTotal } from './labels.ts';
import type { Mark } from './numbers.ts';
import { readColumns } from './read.ts';
import { resample } from './resample.ts';
import { quote } from './source.ts';
import { measureSpread, stratify } from './stratify.ts';

export interface LogColumns {
  arm: string;
  reward: string;
  propensity?: string;
  features?: readonly string[];
  /** Features that hold names even where these look like numbers. */
  categories?: readonly string[];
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

function packFeatures(columns: readonly Column[], names: readonly string[], places: Values): Features {
  const values = sharedFloats(places.length * columns.length);
  const categories = columns.map((column, offset) => {
    const count = column.labels?.length ?? 0;
    if (count > MAX_CATEGORIES) {
      throw new InputError(`feature ${quote(names[offset])} has ${count} categories; the limit is ${MAX_CATEGORIES}`);
    }
    scatter((count > 0 ? sortLabels(column) : column).values, places, values, offset, columns.length);
    return count;
  });
  return { categories, values };
}

/** A file with one row for each time an arm was played. */
export async function loadLog(path: string, names: LogColumns, mark?: Mark): Promise<Dataset> {
  const { propensity, categories = [] } = names;
  const featureNames = [...new Set([...(names.features ?? []), ...categories])];
  const requests: ColumnRequest[] = [
    { name: names.arm, kind: 'label' },
    { name: names.reward, kind: 'number' },
    ...featureNames.map((name) => ({ name, kind: categories.includes(name) ? 'label' : 'feature' }) as const),
    ...(propensity === undefined ? [] : [{ name: propensity, kind: 'probability' } as const]),
  ];
  const [armColumn, { values: rewards }, ...others] = withoutTotal(await readColumns(path, requests, mark));
  const { values: codes, labels: arms } = sortLabels(armColumn);
  const weights = propensity === undefined ? undefined : toWeights(others[featureNames.length].values);
  const spread = measureSpread(arms.length, codes, rewards);
  const byArm = stratify(codes, rewards, weights, spread);
  const places = codes;
  const rows = places.length;
  const { rowsOfArm, binary, low, high } = spread;
  const isVaried = byArm.some((strata) => strata.some(({ constant }) => !constant));
  const features = others.slice(0, featureNames.length);
  const { strata, means } = resample(byArm, binary);
  return {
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
    features: features.length > 0 ? packFeatures(features, featureNames, places) : undefined,
  };
}
