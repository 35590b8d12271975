import { expect, it } from 'vitest';
import { klUpperBound } from '../../src/kernel/kl.ts';
import { compileFunction } from '../kernel/support.ts';
import { bisect } from '../reference/policies/functions.ts';
import { range } from '../reference/simulate.ts';

/** kl(p, p + d), in a form that keeps its digits when d is small. */
function divergence(p: number, d: number): number {
  const beyondLinear = (x: number) => (Math.abs(x) < 1e-4 ? x * x * (1 / 2 - x / 3 + (x * x) / 4) : x - Math.log1p(x));
  return (p === 0 ? d : p * beyondLinear(d / p)) + (1 - p) * beyondLinear(-d / (1 - p));
}

const upperBound = compileFunction(([p, level]) => klUpperBound(p, level));
const powers = (low: number, high: number) => range(4 * (high - low) + 1).map((i) => 10 ** (low + i / 4));

it('the KL bound agrees with bisection for all means and levels', () => {
  // A horizon of 2e9 gives means down to 5e-10 and levels down to 1e-8.
  const means = [...range(50).map((i) => i / 50), ...powers(-10, -1).flatMap((p) => [p, 1 - p])];
  const rows = means.flatMap((p) => [...powers(-9, 3), 1e10, 1e100].map((level) => [p, level]));
  const bounds = upperBound(rows);
  const wrong = rows
    .map(([p, level], i) => ({
      p,
      level,
      found: bounds[i] - p,
      d: bisect((d) => divergence(p, d) <= level, 0, 1 - p, 90),
    }))
    .filter(({ found, d, level }) => !(Math.abs(found - d) <= d * (1e-8 + 1e-15 / level) + 4e-16));
  expect(wrong.slice(0, 5)).toEqual([]);
});

it('the KL bound is the mean at a level of 0, and 1 at a mean of 1', () => {
  const means = [0, 1e-9, 0.3, 1];
  expect([...upperBound(means.map((p) => [p, 0]))]).toEqual(means);
  expect([...upperBound([1e-9, 1, 1e9].map((level) => [1, level]))]).toEqual([1, 1, 1]);
});
