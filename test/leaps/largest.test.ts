import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileKernel } from '../../src/kernel/compile.ts';
import { defineFunction } from '../../src/kernel/control.ts';
import { eachLane, type LaneArray, laneArray } from '../../src/kernel/index.ts';
import { betas, chancesOfLargest, normals } from '../../src/kernel/largest.ts';
import { betaCdf } from '../../src/maths/beta.ts';
import { normalCdf } from '../../src/maths/normal.ts';
import { range } from '../reference/simulate.ts';

type Pairs = number[][];

function compile(family: 'normal' | 'beta', count: number) {
  let [first, second, chances] = [] as LaneArray[];
  const kernel = compileKernel(() => {
    [first, second, chances] = range(3).map(() => laneArray(count).exposed());
    const [a, b] = [(i) => first.get(i), (i) => second.get(i)];
    defineFunction('run', () =>
      eachLane(() => chancesOfLargest(family === 'beta' ? betas(a, b) : normals(count, a, b), chances)),
    );
  });
  return (pairs: Pairs) => {
    kernel.clear(4);
    for (const lane of range(4)) {
      for (const [i, [a, b]] of pairs.entries()) {
        first.write(lane, i, a);
        second.write(lane, i, b);
      }
    }
    kernel.call('run');
    return range(count).map((i) => chances.read(0, i));
  };
}

/** A Stieltjes sum of stdlib's distribution functions over a fine grid around every variable, with Richardson's step. */
function reference(family: 'normal' | 'beta', pairs: Pairs): number[] {
  const isBeta = family === 'beta';
  const cdf = (x: number, [a, b]: number[]) =>
    isBeta ? betaCdf(1 / (1 + Math.exp(-x)), a, b) : normalCdf((x - a) / b);
  const points = pairs.flatMap(([a, b]) => {
    const [centre, scale] = isBeta ? [Math.log(a / b), Math.sqrt(1 / a + 1 / b)] : [a, b];
    return range(pairs.length > 8 ? 41 : 161).map(
      (i, _, { length }) => centre + scale * Math.sinh(7.2 * (i / (length - 1) - 0.5)),
    );
  });
  points.sort((x, y) => x - y);
  const fine = points
    .flatMap((x, i) => (i === 0 ? [x] : [(points[i - 1] + x) / 2, x]))
    .map((x) => pairs.map((pair) => cdf(x, pair)));
  const sum = (arm: number, step: number) => {
    const others = (row: number[]) => row.reduce((product, value, i) => (i === arm ? product : product * value), 1);
    let total = 0;
    for (let i = step; i < fine.length; i += step) {
      total += ((fine[i][arm] - fine[i - step][arm]) * (others(fine[i]) + others(fine[i - step]))) / 2;
    }
    return total;
  };
  return pairs.map((_, arm) => (4 * sum(arm, 1) - sum(arm, 2)) / 3);
}

const worst = (found: number[], expected: number[]) =>
  Math.max(...found.map((value, i) => Math.abs(value - expected[i])));
const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1000 }).map((i) => min + ((max - min) * i) / 1000);

describe.each([2, 3, 6, 30])('among %i variables, the chances of being the largest are within 1e-5', (count) => {
  const options = { seed: 1, numRuns: count > 6 ? 4 : 25 };
  const some = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { minLength: count, maxLength: count });

  it('for normal ones of any widths', () => {
    const chances = compile('normal', count);
    const property = fc.property(between(0, 3), some(fc.tuple(between(-2, 2), between(0, 1))), (decades, arms) => {
      const pairs = arms.map(([z, share]) => [z * 10 ** (-decades * share), 10 ** (-decades * share)]);
      expect(worst(chances(pairs), reference('normal', pairs))).toBeLessThan(1e-5);
    });
    fc.assert(property, options);
  });

  it('for Beta ones of any counts', () => {
    const chances = compile('beta', count);
    const arms = some(fc.tuple(between(-2, 2), between(0, 1)));
    const property = fc.property(
      fc.constantFrom(0.001, 0.03, 0.5, 0.99),
      between(0, 6),
      arms,
      (rate, decades, given) => {
        const pairs = given.map(([z, share]) => {
          const n = Math.floor(10 ** (decades * share)) - 1;
          const wins = Math.min(n, Math.max(0, Math.round(n * rate + z * Math.sqrt(n * rate * (1 - rate)))));
          return [1 + wins, 1 + n - wins];
        });
        expect(worst(chances(pairs), reference('beta', pairs))).toBeLessThan(1e-5);
      },
    );
    fc.assert(property, options);
  });
});

it.each([
  ['beta', [1, 1], 1000],
  ['beta', [1, 1], 2],
  ['beta', [1, 1e9], 5],
  ['beta', [1e9, 1], 5],
  ['beta', [1e9, 1e9], 3],
  ['normal', [1e9, 1e-3], 1000],
  ['normal', [5, 0], 4],
] as const)('equal %s variables %j share the chance among %i', (family, pair, count) => {
  expect(worst(compile(family, count)(Array(count).fill(pair)), Array(count).fill(1 / count))).toBeLessThan(1e-5);
});

it('a variable without noise is beaten as often as the other lies above it', () => {
  expect(
    worst(
      compile(
        'normal',
        2,
      )([
        [1, 0],
        [0, 1],
      ]),
      [normalCdf(1), normalCdf(-1)],
    ),
  ).toBeLessThan(1e-5);
});

it.each([1e7, 1e30, 1e100])('a variable with an sd of %d leaves the narrow ones their odds', (sd) => {
  const found = compile(
    'normal',
    4,
  )([
    [0, sd],
    [1, 0.6],
    [0, 0.8],
    [-1e90, 0],
  ]);
  // The wide one is above the rest half of the time, and the difference of the next two is N(1, 1).
  expect(worst(found, [0.5, normalCdf(1) / 2, normalCdf(-1) / 2, 0])).toBeLessThan(1e-5);
});
