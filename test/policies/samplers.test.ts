import { describe, expect, it } from 'vitest';
import { binomialDraw } from '../../src/kernel/binomial.ts';
import { compileKernel } from '../../src/kernel/compile.ts';
import { defineFunction } from '../../src/kernel/control.ts';
import { eachLane, int, type LaneArray, laneArray, type Real } from '../../src/kernel/index.ts';
import { normalUpperQuantile } from '../../src/kernel/normal-quantile.ts';
import { Stream } from '../../src/kernel/random.ts';
import { headsDraw, poissonDraw } from '../../src/kernel/samplers.ts';
import { betaUpperOdds, logGamma, stirlingError } from '../../src/kernel/special.ts';
import * as beta from '../../src/maths/beta.ts';
import { normalQuantile } from '../../src/maths/normal.ts';
import { range } from '../reference/simulate.ts';

/** Compiles a function of up to three numbers; the result gives `count` values of it, each from another stream. */
function compile(trace: (inputs: Real[], random: Stream) => Real) {
  let cells!: LaneArray;
  const kernel = compileKernel(() => {
    const random = new Stream();
    cells = laneArray(5).exposed();
    defineFunction('run', (batch) =>
      eachLane(() => {
        random.seed([batch, cells.get(3).int(), int(0), int(0)], [1, 2, 3, 4].map(int));
        cells.set(
          4,
          trace(
            [0, 1, 2].map((i) => cells.get(i)),
            random,
          ),
        );
      }),
    );
  });
  return (inputs: number[], count = 1): number[] => {
    const lanes = range(Math.min(256, 4 * count));
    kernel.clear(lanes.length);
    for (const lane of lanes) for (const i of range(4)) cells.write(lane, i, inputs[i] ?? lane);
    return range(Math.ceil(count / 256)).flatMap((batch) => {
      kernel.call('run', batch);
      return lanes.map((lane) => cells.read(lane, 4));
    });
  };
}

/** Pearson's statistic, over runs of values that each expect 50 draws or more, is within four of its deviations. */
function expectMasses(draws: number[], logMass: (k: number) => number, from: number, to: number) {
  const seen = new Map<number, number>();
  for (const draw of draws) seen.set(draw, (seen.get(draw) ?? 0) + 1);
  expect([...seen.keys()].every((k) => Number.isInteger(k) && k >= from && k <= to)).toBe(true);
  const bins = [{ observed: 0, expected: 0 }];
  for (let k = from; k <= to; k++) {
    const expected = draws.length * Math.exp(logMass(k));
    if (bins[0].expected >= 50 && expected >= 1) bins.unshift({ observed: 0, expected: 0 });
    bins[0].observed += seen.get(k) ?? 0;
    bins[0].expected += expected;
  }
  const statistic = bins.reduce((sum, { observed, expected }) => sum + (observed - expected) ** 2 / expected, 0);
  expect(statistic).toBeLessThan(bins.length + 4 * Math.sqrt(2 * bins.length));
}

describe('special functions against stdlib', () => {
  it('log gamma', () => {
    const evaluate = compile(([x]) => logGamma(x));
    for (const x of [1e-6, 0.5, 1, 2, 7.3, 1e3, 1e9]) {
      expect(Math.abs(evaluate([x])[0] - beta.logGamma(x))).toBeLessThan(1e-10 + 1e-14 * Math.abs(beta.logGamma(x)));
    }
  });

  it("the error of Stirling's formula", () => {
    const evaluate = compile(([x]) => stirlingError(x));
    for (const x of [1, 1.5, 2, 3, 10, 1e3]) {
      const expected = beta.logGamma(x) - ((x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2);
      expect(Math.abs(evaluate([x])[0] - expected)).toBeLessThan(x < 3 ? 2e-5 : 1e-9);
    }
  });

  it('the normal quantile', () => {
    const evaluate = compile(([tail]) => normalUpperQuantile(tail));
    for (const tail of [0.5, 0.3, 0.075, 0.07, 1e-5, 1e-11, 1e-12, 1e-200]) {
      expect(evaluate([tail])[0]).toBeCloseTo(-normalQuantile(tail), 12);
    }
  });

  it('the beta quantile', () => {
    const evaluate = compile(([a, b, tail]) => betaUpperOdds(a, b, tail));
    const shapes = [1, 2.5, 40, 1001, 1e6];
    for (const [a, b] of shapes.flatMap((a) => shapes.map((b) => [a, b]))) {
      for (const tail of [0.5, 0.1, 1e-6, 1e-35]) {
        const [odds] = evaluate([a, b, tail]);
        expect(beta.betaCdf(1 / (1 + odds), b, a) / tail, `${[a, b, tail]}`).toBeCloseTo(1, 6);
      }
    }
  });
});

describe('samplers against their masses', () => {
  const logFactorial = (k: number) => beta.logGamma(k + 1);

  const heads = compile(([tosses], random) => headsDraw(random, tosses));
  it.each([1, 31, 32, 33, 128, 129, 130, 5001])('heads among %i tosses', (n) => {
    const logMass = (k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k) - n * Math.LN2;
    expectMasses(heads([n], 300_000), logMass, 0, n);
  });

  const binomial = compile(([n, p], random) => binomialDraw(random, n, p));
  it.each([
    [1, 0.3],
    [19, 0.5],
    [20, 0.5],
    [40, 0.75],
    [1000, 0.0099],
    [1000, 0.0101],
    [5000, 0.999],
    [2e5, 0.03],
    [2e9, 3e-9],
    [2e9, 0.4],
  ])('Binomial(%i, %d)', (n, p) => {
    const logMass = (k: number) =>
      logFactorial(n) - logFactorial(k) - logFactorial(n - k) + k * Math.log(p) + (n - k) * Math.log1p(-p);
    const reach = 7 * Math.sqrt(n * p * (1 - p)) + 9;
    expectMasses(
      binomial([n, p], 300_000),
      logMass,
      Math.max(0, Math.floor(n * p - reach)),
      Math.min(n, n * p + reach),
    );
  });
  it('certain binomials', () => {
    expect(
      [
        [0, 0.5],
        [7, 0],
        [2e9, 1],
      ].map((inputs) => binomial(inputs)[0]),
    ).toEqual([0, 0, 2e9]);
  });

  const poisson = compile(([mean], random) => poissonDraw(random, mean));
  it.each([0.01, 9.99, 10, 300])('Poisson with mean %d', (mean) => {
    expectMasses(poisson([mean], 300_000), (k) => k * Math.log(mean) - mean - logFactorial(k), 0, 500);
  });
});
