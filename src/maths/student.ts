import quantile from '@stdlib/stats-base-dists-t-quantile';
import { betaCdf } from './beta.ts';

/** P(|T| > |t|) for Student's t, whose degrees of freedom need not be whole. */
export function tTwoSided(t: number, freedom: number): number {
  const square = t * t;
  // Pass the smaller of x and 1 - x, which keeps its digits.
  if (square < 1) return 1 - betaCdf(square / (freedom + square), 0.5, freedom / 2);
  return betaCdf(freedom / (freedom + square), freedom / 2, 0.5);
}

export const tQuantile = (p: number, freedom: number): number => quantile(p, freedom);
