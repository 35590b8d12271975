import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { betaCdf, logBeta, logGamma } from '../../src/maths/beta.ts';
import { normalCdf, normalPdf, normalQuantile } from '../../src/maths/normal.ts';
import { tQuantile, tTwoSided } from '../../src/maths/student.ts';
import { tCdf } from './student.ts';

const within = (min: number, max: number) => fc.double({ min, max, noNaN: true });

describe('the normal distribution', () => {
  test('matches Abramowitz and Stegun, tables 26.1 and 26.2', () => {
    expect(normalPdf(1)).toBeCloseTo(0.241970724519143, 14);
    expect(normalCdf(1)).toBeCloseTo(0.841344746068543, 14);
    expect(-Math.log10(normalCdf(-10))).toBeCloseTo(23.11805, 5);
  });

  test('has a quantile that inverts it, far into the tail', () => {
    const inverts = (z: number) => Math.abs(normalQuantile(normalCdf(z)) - z) < 1e-9;
    fc.assert(fc.property(within(-30, 4), inverts), { seed: 1 });
  });
});

describe("Student's t", () => {
  test('matches its closed forms at one and two degrees of freedom', () => {
    const matches = (t: number) => {
      expect(tCdf(t, 1)).toBeCloseTo(0.5 + Math.atan(t) / Math.PI, 12);
      expect(tCdf(t, 2)).toBeCloseTo(0.5 + t / (2 * Math.sqrt(2 + t * t)), 12);
    };
    fc.assert(fc.property(within(-50, 50), matches), { seed: 1 });
    expect(tTwoSided(Infinity, 3)).toBe(0);
  });

  test('has a quantile that inverts it', () => {
    const inverts = (p: number, freedom: number) => Math.abs(tCdf(tQuantile(p, freedom), freedom) / p - 1) < 1e-7;
    fc.assert(fc.property(within(1e-9, 0.9999), within(1, 1e6), inverts), { seed: 1 });
  });
});

test('the beta and gamma functions match factorials and binomial tails', () => {
  expect(logGamma(6)).toBeCloseTo(Math.log(120), 13);
  expect(logBeta(2, 3)).toBeCloseTo(-Math.log(12), 13);
  expect(betaCdf(0.3, 3, 2)).toBeCloseTo(4 * 0.3 ** 3 * 0.7 + 0.3 ** 4, 14);
});
