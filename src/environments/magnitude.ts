import { parameter } from '../model/parameters.ts';

/** The limit on rewards and means. Below it, squares of sums over any horizon stay finite. */
export const LARGEST = 1e100;

export type Interval = readonly [low: number, high: number];

export const UNBOUNDED: Interval = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
export const NOT_NEGATIVE: Interval = [0, Number.POSITIVE_INFINITY];
export const UNIT: Interval = [0, 1];

/** The least and the greatest. Unlike `Math.max(...values)`, it takes a list of any length. */
export const extent = (values: readonly number[]): Interval => [
  values.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY),
  values.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY),
];

export const anyNumber = (doc: string) => parameter.number({ doc, min: -LARGEST, max: LARGEST });

/** Where rewards are far larger than their spread, sums are kept around a typical one, lest a variance cancel. */
export const centreOf = (typical: number, spread: number): number => (Math.abs(typical) > 1000 * spread ? typical : 0);
