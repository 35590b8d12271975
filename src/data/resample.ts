import gamma from '@stdlib/random-base-gamma';
import { square } from '../maths/elementary.ts';
import { type Dataset, sharedFloats, sharedIndices, VIEWS } from './dataset.ts';

export interface Stratum {
  /** How many of the dataset's sorted rows it holds. */
  length: number;
  weight: number;
  squaredWeight: number;
  mean: number;
  constant: boolean;
}

/** Resamples belong to the file, not to a study's seed. */
const SEED = 1981;
/** Jeffreys' prior: an arm with no success, or no failure, is not known to have none. */
const UNSEEN_OUTCOME = 0.5;

function drawWeight({ weight, squaredWeight }: Stratum, draw: (shape: number, rate: number) => number): number {
  if (weight === 0) return 0;
  // A sum of Exp(1) multiples of the rows' weights: exact if they are equal, else with the same mean and variance.
  return draw((weight * weight) / squaredWeight, weight / squaredWeight);
}

/** The least design effect; at 0, a resample's weights could not be drawn. */
const LEAST_EFFECT = 1e-9;

/**
 * The same strata, resampled so that their mean has this variance: the rows count for as many fewer as the design
 * effect says (Kish 1965), but never for less than one.
 */
export function withVariance(strata: Stratum[], variance: number): Stratum[] {
  const sum = (term: (stratum: Stratum) => number) => strata.reduce((total, stratum) => total + term(stratum), 0);
  const weight = sum((stratum) => stratum.weight);
  const mean = sum((stratum) => stratum.weight * stratum.mean) / weight;
  const independent = sum((stratum) => stratum.squaredWeight * square(stratum.mean - mean)) / square(weight);
  if (strata.filter((stratum) => stratum.weight > 0).length < 2) return strata;
  const effectiveRows = square(weight) / sum((stratum) => stratum.squaredWeight);
  const effect = Math.min(effectiveRows, Math.max(LEAST_EFFECT, variance / independent || 0));
  return strata.map((stratum) => ({ ...stratum, squaredWeight: effect * stratum.squaredWeight }));
}

/**
 * Lays out each arm's strata with their weights in every view, by the Bayesian bootstrap (Rubin 1981), which never
 * leaves an arm without rows. Under `binary` every arm has two strata, for 0 and 1, of which one may be empty.
 */
export function resample(byArm: readonly Stratum[][], binary: boolean): Pick<Dataset, 'strata' | 'means'> {
  const all = byArm.flat();
  const strata = {
    first: sharedIndices(byArm.length + 1),
    arm: sharedIndices(all.length),
    start: sharedIndices(all.length + 1),
    reward: sharedFloats(all.length),
    before: sharedFloats(VIEWS * (all.length + 1)),
  };
  for (const [arm, own] of byArm.entries()) {
    strata.first[arm + 1] = strata.first[arm] + own.length;
    strata.arm.fill(arm, strata.first[arm], strata.first[arm + 1]);
  }
  for (const [index, { length, mean, constant }] of all.entries()) {
    strata.start[index + 1] = strata.start[index] + length;
    strata.reward[index] = constant ? mean : Number.NaN;
  }
  const means = sharedFloats(VIEWS * byArm.length);
  const draw = gamma.factory({ seed: SEED });
  for (let view = 0; view < VIEWS; view++) {
    let at = view * (all.length + 1);
    for (const [arm, own] of byArm.entries()) {
      let total = 0;
      let sum = 0;
      for (const [place, stratum] of own.entries()) {
        let weight = view === 0 ? stratum.weight : drawWeight(stratum, draw);
        if (view > 0 && binary && stratum.weight === 0) {
          const seen = own[1 - place];
          weight = draw(UNSEEN_OUTCOME, seen.weight / seen.squaredWeight);
        }
        total += weight;
        sum += weight * (stratum.mean - own[0].mean);
        strata.before[at + 1] = strata.before[at++] + weight;
      }
      means[view * byArm.length + arm] = own[0].mean + sum / total;
    }
  }
  return { strata, means };
}
