import { host } from '#host';
import { RESAMPLES } from './uncertainty.ts';

/** View 0 of a dataset is the file as it is; each later view weights its rows as one bootstrap resample. */
export const VIEWS = 1 + RESAMPLES;

/** Runs of rows of one arm with nearly the same reward. A resample reweights strata, so it needs no copy of the rows. */
export interface Strata {
  /** Arm a has the strata from `first[a]` up to `first[a + 1]`. */
  first: Uint32Array;
  arm: Uint32Array;
  /** Stratum s has the rows from `start[s]` up to `start[s + 1]`. */
  start: Uint32Array;
  /** The reward of all its rows; NaN where they differ. */
  reward: Float64Array;
  /** For each view, the total weight before each stratum and then of all. */
  before: Float64Array;
}

/** A row weighs the least propensity over its own, which is the chance that rejection sampling keeps it. */
export interface Weights {
  /** The total weight before each row and then of all. */
  before: Float64Array;
  /** At place i of a stratum's n, the row that holds the share i / n of its weight: a guide table (Chen and Asau 1974). */
  guide: Uint32Array;
}

export interface Features {
  /** For each column, how many categories it has, or 0 if it holds numbers. */
  categories: number[];
  /** Row by row, each column's number or the place of its category. */
  values: Float64Array;
}

/** A user's file, ready to draw from. Its arrays are in shared memory, so workers get it without a copy. */
export interface Dataset {
  arms: string[];
  /** Rows in the file, or trials in a summary. */
  rows: number;
  rowsOfArm: Float64Array;
  /** All rewards are 0 or 1. */
  binary: boolean;
  low: number;
  high: number;
  /** For each view, each arm's mean. */
  means: Float64Array;
  strata: Strata;
  /** Absent where every stratum has one reward. */
  rewards?: Float64Array;
  /** Absent where all rows weigh the same. */
  weights?: Weights;
  features?: Features;
}

export const sharedFloats = (length: number): Float64Array => new Float64Array(host.threads.sharedMemory(8 * length));
export const sharedIndices = (length: number): Uint32Array => new Uint32Array(host.threads.sharedMemory(4 * length));
