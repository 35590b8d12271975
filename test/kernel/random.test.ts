import { describe, expect, it } from 'vitest';
import { compileKernel } from '../../src/kernel/compile.ts';
import { defineFunction } from '../../src/kernel/control.ts';
import {
  betaDraw,
  betaLogOdds,
  eachLane,
  type LaneArray,
  laneArray,
  logGammaDraw,
  loop,
  normalOf,
  uniformOf,
} from '../../src/kernel/index.ts';
import { hostUniform, Stream, threefry } from '../../src/kernel/random.ts';
import { betaCdf, logGamma } from '../../src/maths/beta.ts';
import { normalCdf, normalQuantile } from '../../src/maths/normal.ts';
import { range } from '../reference/simulate.ts';
import { compileFunction, expectCounts, expectDistribution } from './support.ts';

const LANES = 7;

/** Runs the body in a few lanes, on an array that starts with each lane's words, and gives each lane's array back. */
function runOnWords(wordsOf: (lane: number) => number[], body: (words: LaneArray<'int'>, random: Stream) => void) {
  let [words, random] = [] as unknown as [LaneArray<'int'>, Stream];
  const kernel = compileKernel(() => {
    [words, random] = [laneArray(10, 'int').exposed(), new Stream()];
    random.state.exposed();
    defineFunction('run', () => eachLane(() => body(words, random)));
  });
  kernel.clear(LANES);
  for (const lane of range(LANES)) for (const [i, word] of wordsOf(lane).entries()) words.write(lane, i, word);
  kernel.call('run');
  return { random, words: range(LANES).map((lane) => range(10).map((i) => words.read(lane, i) >>> 0)) };
}

describe('generators', () => {
  const startFrom = (words: LaneArray<'int'>, random: Stream) => loop(4, (i) => random.state.set(i, words.get(i)));

  // From tests/kat_vectors of Random123: a counter, a key and the result.
  it.each([
    '0 0 0 0 0 0 0 0 531c7e4f 39491ee5 2c855a92 3d6abf9a',
    `${'ffffffff '.repeat(8)}c4189358 1c9cc83a d5881c67 6a0a89e0`,
    '243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 082efa98 ec4e6c89 4aa71d8f 734738c2 431fc6a8 ae6debf1',
  ])('Threefry-4x32-13 gives known answer %#', (line) => {
    const known = line.split(' ').map((word) => Number.parseInt(word, 16));
    const { words } = runOnWords(
      () => known.slice(0, 8),
      (array) => {
        const given = range(8).map((i) => array.get(i));
        for (const [i, word] of threefry(given.slice(0, 4), given.slice(4)).entries()) array.set(i, word);
      },
    );
    for (const lane of words) expect(lane.slice(0, 4)).toEqual(known.slice(8));
  });

  it('xoshiro128++ gives its known answers', () => {
    // The output of Blackman and Vigna's C code from the state 1, 2, 3, 4, as the rand_xoshiro crate records it.
    const known = [
      641, 1573767, 3222811527, 3517856514, 836907274, 4247214768, 3867114732, 1355841295, 495546011, 621204420,
    ];
    const { words } = runOnWords(
      () => [1, 2, 3, 4],
      (array, random) => {
        startFrom(array, random);
        loop(10, (i) => array.set(i, random.word()));
      },
    );
    for (const lane of words) expect(lane).toEqual(known);
  });

  it("plain TypeScript draws the kernel's stream", () => {
    const state = (lane: number) => [lane, -1, 0x9e3779b9 * lane, 4];
    const { random } = runOnWords(state, startFrom);
    const { words } = runOnWords(state, (array, stream) => {
      startFrom(array, stream);
      loop(10, (i) => array.set(i, stream.word()));
    });
    const drawn = range(LANES).map((lane) => range(10).map(() => hostUniform(random, lane)));
    expect(drawn).toEqual(words.map((lane) => lane.map((word) => (word + 0.5) / 2 ** 32)));
  });
});

describe('conversions of a word', () => {
  // Evenly, and then ever closer to each end and to the middle.
  const near = [...range(300), ...range(31 * 400).map((i) => Math.floor(2 ** (i / 400)))];
  const words = [
    ...range(20_000).map((i) => i * 214_748),
    ...near.flatMap((step) => [step, 2 ** 32 - 1 - step, 2 ** 31 + step, 2 ** 31 - 1 - step]),
  ];
  const rows = words.map((word) => [word | 0]);

  it('a uniform is the middle of its step', () => {
    const uniforms = compileFunction(([word]) => uniformOf(word.int()))(rows);
    expect(words.filter((word, i) => uniforms[i] !== (word + 0.5) / 2 ** 32)).toEqual([]);
  });

  it('a normal is within 2.5e-6 of the quantile', () => {
    const normals = compileFunction(([word]) => normalOf(word.int()).real())(rows);
    const errors = words.map((word, i) => Math.abs(normals[i] - normalQuantile((word + 0.5) / 2 ** 32)));
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(2.5e-6);
  });
});

describe('distributions', () => {
  const DRAWS = 200_000;
  const times = (...inputs: number[]) => Array(DRAWS).fill(inputs);

  /** The series of Abramowitz and Stegun's 6.5.29, from ln x so that it reaches values that underflow. */
  function gammaCdf(logX: number, shape: number): number {
    const x = Math.exp(logX);
    let sum = 0;
    for (let k = 1, term = 1; term > 1e-17 * sum; term *= x / (shape + k++)) sum += term;
    return sum * Math.exp(shape * logX - x - logGamma(shape + 1));
  }

  it('uniform', () => expectDistribution(compileFunction((_, random) => random.uniform())(times()), (x) => x));

  it('normal', () => expectDistribution(compileFunction((_, random) => random.normal())(times()), normalCdf));

  it.each([1, 3, 1000])('one of %i', (count) => {
    const counts = Array(count).fill(0);
    for (const draw of compileFunction(([n], random) => random.below(n).real())(times(count))) counts[draw]++;
    expect(Object.keys(counts)).toHaveLength(count);
    if (count > 1) expectCounts(counts, Array(count).fill(DRAWS / count));
  });

  const gamma = compileFunction(([shape], random) => logGammaDraw(random, shape));
  it.each([0.001, 0.5, 0.999, 1, 1.5, 4, 1001, 1e8])('gamma of shape %d', (shape) =>
    expectDistribution(gamma(times(shape)), (logX) => gammaCdf(logX, shape)),
  );

  const beta = compileFunction(([a, b], random) => betaDraw(random, a, b));
  it.each([
    [1, 1],
    [0.5, 0.5],
    [0.05, 3],
    [1, 2],
    [1001, 1],
    [1, 1e8],
    [30, 70],
  ])('Beta(%d, %d)', (a, b) => expectDistribution(beta(times(a, b)), (x) => betaCdf(x, a, b)));

  it('Beta(1e8, 1e8), which is normal to 1e-8', () =>
    expectDistribution(beta(times(1e8, 1e8)), (x) => normalCdf((x - 0.5) * 2 * Math.sqrt(2e8 + 1))));

  it('Beta(0.001, 0.001), whose draws only their log odds keep apart', () => {
    // Far out, the tail is x^a / (a B(a, a)).
    const logScale = logGamma(0.002) - logGamma(0.001) - logGamma(1.001);
    const tail = (logOdds: number) =>
      logOdds < -40 ? Math.exp(0.001 * logOdds + logScale) : betaCdf(1 / (1 + Math.exp(-logOdds)), 0.001, 0.001);
    const draws = compileFunction(([a, b], random) => betaLogOdds(random, a, b))(times(0.001, 0.001));
    expectDistribution(draws, (logOdds) => (logOdds < 0 ? tail(logOdds) : 1 - tail(-logOdds)));

    const rounded = beta(times(0.001, 0.001));
    expect(rounded.every((x) => x >= 0 && x <= 1)).toBe(true);
    const shares = [tail(-100), 0.5 - tail(-100), 0.5];
    const bins = rounded.map((x) => Number(x >= Math.exp(-100)) + Number(x >= 0.5));
    const counts = shares.map((_, bin) => bins.filter((other) => other === bin).length);
    expectCounts(
      counts,
      shares.map((share) => share * DRAWS),
    );
  });

  it("a lane's draw does not depend on its neighbours' rejections", () => {
    const beside = (shape: number) =>
      beta(range(4000).map((i) => (i % 3 ? [shape, shape] : [1, 1]))).filter((_, i) => i % 3 === 0);
    expect(beside(0.1)).toEqual(beside(1e6));
  });
});
