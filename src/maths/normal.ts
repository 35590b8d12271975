import erfc from '@stdlib/math-base-special-erfc';
import erfcinv from '@stdlib/math-base-special-erfcinv';
import * as maths from './elementary.ts';

const ROOT_TWO_PI = Math.sqrt(2 * Math.PI);

export const normalPdf = (z: number): number => maths.exp(-0.5 * z * z) / ROOT_TWO_PI;

/** Keeps its relative accuracy in the lower tail, so take an upper tail as `normalCdf(-z)`. */
export const normalCdf = (z: number): number => 0.5 * erfc(-z / Math.SQRT2);

export const normalQuantile = (p: number): number => 0 - Math.SQRT2 * erfcinv(2 * p);
