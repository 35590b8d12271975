import fc from 'fast-check';
import { expect, test } from 'vitest';
import { effectiveTrials, wilsonInterval } from '../../src/maths/wilson.ts';
import { rateWithInterval } from '../../src/messages/readable.ts';
import { percent } from '../../src/report/format.ts';
import { Z_95 } from '../../src/results/format.ts';

const shown = (count, trials) => rateWithInterval(count / trials, wilsonInterval(count / trials, trials, Z_95));

// The ends are from SciPy's binomtest(count, trials).proportion_ci(method='wilson').
test.each([
  [9998, 10_000, 0.9992710041559925, 0.9999451510726791, '99.980% (99.927–99.995)'],
  [0, 10_000, 0, 0.00038399837067659573, '0% (0–0.038)'],
  [3, 20, 0.05236874589621662, 0.3604188647407569, '15.0% (5.2–36.0)'],
  [1, 1, 0.20654931437723745, 1, '100% (20.7–100)'],
  [1, 1e6, 1.765245767453709e-7, 5.664911804311442e-6, '0.00010% (0.00002–0.00057)'],
])("%d in %d has Wilson's interval", (count, trials, low, high, text) => {
  const interval = wilsonInterval(count / trials, trials, Z_95);
  expect(interval).toEqual([expect.closeTo(low, 14), expect.closeTo(high, 14)]);
  expect(shown(count, trials)).toBe(text);
});

test('a printed rate lies inside its interval, and reaches 0 or 100 only if every replicate did', () => {
  const cases = fc.integer({ min: 1, max: 2e9 }).chain((trials) => fc.tuple(fc.nat(trials), fc.constant(trials)));
  const inRange = ([count, trials]) => {
    const [rate, low, high] = shown(count, trials)
      .match(/[\d.]+/g)
      .map(Number);
    expect(0 <= low && low <= rate && rate <= high && high <= 100 && low < high).toBe(true);
    expect([low === 0, high === 100]).toEqual([count === 0, count === trials]);
  };
  fc.assert(fc.property(cases, inRange), { seed: 1, numRuns: 2000 });
});

test('a further source of error counts as fewer trials', () => {
  const binomial = Math.sqrt((0.2 * 0.8) / 400);
  expect(effectiveTrials(0.2, binomial, 401)).toBeCloseTo(401, 9);
  expect(effectiveTrials(0.2, 2 * binomial, 401)).toBeCloseTo(101, 9);
  expect(effectiveTrials(1, 0, 401)).toBe(401);
});

test('a bare percentage is not rounded to 0 or 100', () => {
  expect([0.99983, 0.00017, 0.5584, 0.925, 1].map(percent)).toEqual(['99.983%', '0.017%', '55.8%', '92.5%', '100%']);
});
