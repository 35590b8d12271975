import { afterEach, describe, expect, it, vi } from 'vitest';
import { runBlock } from '../../src/engine/block.ts';
import { meansOf } from '../choice/replay.ts';
import { expectCounts } from '../kernel/support.ts';
import { range, zeros } from '../reference/simulate.ts';
import { runCell, runCells } from '../support/cells.ts';
import { planCells } from './support.ts';

const bernoulli = (arms: number) => ({ type: 'bernoulli', means: meansOf(arms, 'distant') });
const drawn = { type: 'gaussian', means: { draw: 'normal', arms: 5 } };
const geometric = { batch: 2, delay: { draw: 'geometric', mean: 6 } };

/** One for each way in which replicates share work: worklists, bounds, tangents, rejections, queues and looks. */
const DESIGNS = [
  { environment: bernoulli(3), policy: { type: 'epsilon-greedy' } },
  { environment: bernoulli(30), policy: { type: 'ucb1', alpha: 0.2 } },
  { environment: bernoulli(30), policy: { type: 'index', formula: '(sum + t / 64) / n' } },
  { environment: bernoulli(30), policy: { type: 'kl-ucb' } },
  { environment: bernoulli(4), policy: { type: 'kl-ucb', restart: 'doubling' }, feedback: { batch: 3, delay: 2 } },
  { environment: bernoulli(4), policy: { type: 'thompson', stopping: { rule: 'posterior', every: 20 } } },
  { environment: bernoulli(30), policy: { type: 'moss' }, feedback: geometric },
  { environment: drawn, policy: { type: 'exp3' }, feedback: geometric, generator: 'stdlib' },
].map(({ policy, ...design }) => ({ policy, spec: { ...design, horizon: 250, policies: [policy] } }));

const bytesOf = (result) =>
  JSON.stringify(result, (_, value) =>
    value instanceof Float64Array ? Buffer.from(value.slice().buffer).toString('base64') : value,
  );

describe.each(DESIGNS)('$policy', ({ spec }) => {
  // It comes first, so that its kernel is fresh.
  it('gives the same bytes from a fresh kernel as after other cells', async () => {
    const [{ cell, resources }] = await planCells(spec);
    const expected = bytesOf(await runBlock(cell, resources, 5, 70));
    for (const [horizon, count] of [
      [700, 131],
      [256, 3],
      [31, 70],
    ]) {
      await runBlock({ ...cell, seed: 7, horizon }, resources, 0, count);
      expect(bytesOf(await runBlock(cell, resources, 5, 70))).toBe(expected);
    }
  });

  it('plays each replicate alike in any block', async () => {
    const [{ cell, resources }] = await planCells({ ...spec, keep: { traces: 3, replicates: true } });
    const rowsIn = async (...sizes: number[]) => {
      const [replicates, plays] = [[], []];
      for (const size of sizes) {
        const { rows } = await runBlock(cell, resources, replicates.length, size);
        const { regret, reward, recommended_arm } = rows.replicates;
        replicates.push(...range(size).map((i) => `${regret[i]} ${reward[i]} ${recommended_arm[i]}`));
        plays.push(...(rows.traces?.arm ?? []));
      }
      return { replicates, plays };
    };
    expect(await rowsIn(1, 1, 3, 64, 201)).toEqual(await rowsIn(270));
  });
});

it('keeping traces changes no replicate', async () => {
  for (const { spec } of DESIGNS.slice(0, 4)) {
    const run = (traces: number) => runCell({ ...spec, replicates: 70, keep: { traces, replicates: true } });
    expect((await run(3)).replicates).toEqual((await run(0)).replicates);
  }
});

it('a block holds a whole replicate, however long its trace is', async () => {
  const [{ plan }] = await planCells({
    environment: bernoulli(3),
    policies: ['exp3'],
    horizon: 1e6,
    keep: { traces: 1 },
  });
  expect(plan.blockSizeAt(0)).toBe(1);
});

describe('a sweep', () => {
  afterEach(() => vi.restoreAllMocks());

  it.each([
    { type: 'ucb', width: [0.5, 1, 2] },
    { type: 'index', formula: 'mean + c * sqrt(log(t) / n)', parameters: { c: [0.5, 1, 2] } },
    { type: 'epsilon-greedy', epsilon: [0, 0.1, 1] },
  ])('of $type compiles once, and each cell is as it is alone', async (policy) => {
    const compilations = vi.spyOn(WebAssembly, 'Module');
    const means = [meansOf(7, 'close'), meansOf(7, 'distant')];
    // An sd of exactly 1 has a kernel of its own, which skips the multiplication.
    const environment = { type: 'gaussian', means, sd: [0.5, 2] };
    const spec = { horizon: [20, 90], replicates: 9, environment, policies: [policy] };
    const { cell, resources, plan } = (await planCells(spec)).at(-1);
    const alone = plan.tabulate((await runBlock(cell, resources, 0, 9)).tally);
    const swept = await runCells(spec);
    expect(swept).toHaveLength(24);
    expect(compilations).toHaveBeenCalledTimes(1);
    expect(swept.at(-1).curves).toEqual(alone.curves);
  });
});

describe('streams are independent', () => {
  const [REPLICATES, SIDE] = [4000, 4];
  const quarter = (z: number) => Number(z > -0.6744898) + Number(z > 0) + Number(z > 0.6744898);

  /** Each replicate's first two rounds, in which the arm shows the policy's stream and the reward the noise. */
  async function draws(seed: number, first = 0, environment: object = { means: zeros(SIDE) }) {
    const spec = {
      horizon: 2,
      seed,
      environment: { type: 'gaussian', ...environment },
      policies: [{ type: 'uniform' }],
    };
    const [{ cell, resources }] = await planCells(spec);
    const keep = { traces: first + REPLICATES, replicates: false };
    const { arm, reward } = (await runBlock({ ...cell, keep }, resources, first, REPLICATES)).rows.traces;
    const inRound = (values, round: number) => values.filter((_, row) => row % 2 === round);
    return {
      arm: inRound(arm, 0).map((one) => one - 1),
      noise: inRound(reward, 0).map(quarter),
      laterNoise: inRound(reward, 1).map(quarter),
    };
  }

  function expectIndependent(a, b) {
    const counts = zeros(SIDE ** 2);
    for (const i of range(REPLICATES)) counts[SIDE * a[i] + b[i]]++;
    expectCounts(counts, Array(SIDE ** 2).fill(REPLICATES / SIDE ** 2));
  }

  it('across purposes and rounds', async () => {
    const { arm, noise, laterNoise } = await draws(0);
    const instance = (await draws(0, 0, { means: { draw: 'normal', arms: 1 }, sd: 0 })).noise;
    for (const other of [arm, laterNoise, instance]) expectIndependent(noise, other);
    expectIndependent(arm, instance);
  });

  it.each([1, 4, 256, 2 ** 16, 2 ** 31 - 2000, 2 ** 31, 3.9e9])('across replicates %i apart', async (first) =>
    expectIndependent((await draws(1)).noise, (await draws(1, first)).noise),
  );

  it.each([
    [0, 1],
    [1, 2 ** 31 + 1],
    [1, 2 ** 32 + 1],
    [1, 2 ** 32],
    [2 ** 32, 2 ** 33],
    [2 ** 53 - 2, 2 ** 53 - 1],
    [2 ** 52 - 1, 2 ** 53 - 1],
  ])('across seeds %i and %i', async (one, other) => {
    const [{ noise, arm }, next] = [await draws(one), await draws(other)];
    expectIndependent(noise, next.noise);
    expectIndependent(arm, next.noise);
    expectIndependent((await draws(one, 1)).noise, next.noise);
  });
});

it('all policies face the same noise', async () => {
  const environment = { type: 'gaussian', means: [0, 0, 0] };
  const policies = ['ucb', 'thompson', 'exp3', 'uniform'].map((type) => ({ type }));
  const cells = await runCells({ horizon: 40, replicates: 5, keep: { traces: 5 }, environment, policies });
  for (const { traces } of cells.slice(1)) expect(traces.reward).toEqual(cells[0].traces.reward);
});

it.each([
  { title: 'thompson', policy: { type: 'thompson' } },
  { title: 'ucb1 with a floor', policy: { type: 'ucb1', floor: 0.05 } },
  { title: 'a stop within a batch', policy: { type: 'thompson', stopping: { rule: 'posterior', every: 7 } } },
])('a long batch without delay gives what the queue of delayed rewards gives: $title', async ({ policy }) => {
  const study = { horizon: 310, replicates: 50, environment: bernoulli(3), policies: [policy], inference: {} };
  const run = (delay) => runCell({ ...study, keep: { replicates: true }, feedback: { batch: 20, delay } });
  const [ahead, queued] = [await run(0), await run({ values: [0] })];
  expect(ahead.replicates).toEqual(queued.replicates);
  expect(ahead.arms.bias).toEqual(queued.arms.bias);
});
