import { describe, expect, test } from 'vitest';
import { expectAgreement } from '../reference/agreement.ts';
import { bernoulli, gaussian } from '../reference/environments.ts';
import { epsilonGreedy, etc } from '../reference/policies/baselines.ts';
import { thompsonBernoulli, thompsonGaussian } from '../reference/policies/bayesian.ts';
import { klUcb, ucb1 } from '../reference/policies/optimistic.ts';
import { simulateReference } from '../reference/simulate.ts';
import { runCell, runCells } from '../support/cells.ts';
import { exp3WithTraffic, recency, topTwo, withTraffic } from './reference.ts';

const means = [0.2, 0.8, 0.5];
const study = { horizon: 60, replicates: 8000, environment: { type: 'bernoulli', means } };
const design = { horizon: 60, replicates: 1000, environment: bernoulli(means) };
const plain = { module: './fixtures/recency.mjs' };
const here = { directory: import.meta.dirname };

function geometric(mean, random) {
  let delay = 0;
  while (random.uniform() < mean / (1 + mean)) delay++;
  return delay;
}

describe.each([
  ['batches and a fixed delay', { batch: 7, delay: 5 }, 5],
  ['a geometric delay', { delay: { draw: 'geometric', mean: 6 } }, (random) => geometric(6, random)],
  [
    'batches and listed delays',
    { batch: 4, delay: { values: [0, 3, 9, 20, 500], weights: [3, 2, 0, 2, 1] } },
    (random) => random.among([0, 0, 0, 3, 3, 20, 20, 500]),
  ],
])('under %s, the engine agrees with the reference simulator', (_, feedback, delay) => {
  test.each([
    [{ type: 'ucb1' }, ucb1()],
    [{ type: 'kl-ucb' }, klUcb()],
    [{ type: 'thompson' }, thompsonBernoulli()],
    [{ type: 'epsilon-greedy', epsilon: 0.1 }, epsilonGreedy({ epsilon: 0.1 })],
    [{ type: 'etc', trials: 2 }, etc({ trials: 2 })],
    [{ type: 'exp3', gamma: 0.4 }, exp3WithTraffic(0.4)],
    [plain, recency],
  ])('for %j', async (policy, reference) => {
    const { regret } = await runCell({ ...study, feedback, policies: [policy] }, here);
    const replicates = policy.type === 'kl-ucb' ? 400 : design.replicates;
    const expected = simulateReference({ ...design, replicates, policy: reference, feedback: { ...feedback, delay } });
    expectAgreement(regret, expected.regret);
  });
});

describe('random delays', () => {
  test.each([
    [1, 0],
    [1, 7],
    [3, 5],
    [8, 8],
    [5, 100],
    [100, 1],
  ])('of one value give exactly the fixed delay (batch %d, delay %d)', async (batch, delay) => {
    const policies = [{ type: 'exp3', gamma: 0.3 }, { type: 'ucb1', restart: 'doubling' }, plain];
    const run = (delay) =>
      runCells({ ...study, replicates: 70, keep: { replicates: true }, feedback: { batch, delay }, policies }, here);
    const [fixed, listed] = [await run(delay), await run({ values: [delay] })];
    expect(listed.map(({ replicates }) => replicates)).toEqual(fixed.map(({ replicates }) => replicates));
  });

  test('have the geometric distribution', async () => {
    // Arm 1 is played in round 1 alone, and is unseen at round 6 if its delay is at least 6.
    const { arms } = await runCell({
      horizon: 6,
      replicates: 40_000,
      environment: { type: 'bernoulli', means: [0, 1] },
      feedback: { delay: { draw: 'geometric', mean: 4 } },
      inference: { follow_up: false },
      policies: [{ type: 'oracle', warmup: 1 }],
    });
    expectAgreement({ mean: arms.unseen_rate[0], se: arms.unseen_rate_se[0] }, 0.8 ** 6);
  });

  test('do not depend on the neighbouring replicates', async () => {
    const feedback = { delay: { draw: 'geometric', mean: 3 } };
    const run = (replicates) =>
      runCell({ ...study, replicates, feedback, keep: { replicates: true }, policies: [{ type: 'thompson' }] });
    expect((await run(300)).replicates.regret.slice(0, 5)).toEqual((await run(5)).replicates.regret);
  });
});

describe('a floor and a burn-in', () => {
  test('cost the oracle exactly the traffic they reserve', async () => {
    const { regret } = await runCell({ ...study, policies: [{ type: 'oracle', floor: 0.05, burnin: 12 }] });
    expectAgreement(regret, (12 / 3 + 48 * 0.05) * (0.6 + 0.3));
  });

  test('a floor of 1 / K is an even split', async () => {
    const { regret } = await runCell({ ...study, policies: [{ type: 'greedy', floor: '1 / K' }] });
    expectAgreement(regret, 20 * (0.6 + 0.3));
  });

  test("a burn-in comes before ETC's trials", async () => {
    const { curves } = await runCell({ ...study, policies: [{ type: 'etc', trials: 2, burnin: 5 }] });
    expect([...curves.optimal_rate.slice(5, 11)]).toEqual([0, 0, 1, 1, 0, 0]);
  });

  describe.each([{ floor: 0.15 }, { burnin: 25 }, { floor: 0.1, burnin: 10 }])(
    '%j agrees with the reference',
    (given) => {
      test.each([
        [{ type: 'kl-ucb' }, withTraffic(klUcb(), given)],
        [{ type: 'exp3', gamma: 0.3 }, exp3WithTraffic(0.3, given)],
        [plain, withTraffic(recency, given)],
      ])('for %j', async (policy, reference) => {
        const { regret } = await runCell({ ...study, policies: [{ ...policy, ...given }] }, here);
        const replicates = policy.type === 'kl-ucb' ? 400 : 2000;
        expectAgreement(regret, simulateReference({ ...design, replicates, policy: reference }).regret);
      });
    },
  );

  test("keep Exp3's estimates unbiased", async () => {
    // The exact chance of the paying arm in round 3, over the four histories.
    const environment = { type: 'bernoulli', means: [0, 1] };
    const policies = [{ type: 'exp3', gamma: 0.5, floor: 0.25 }];
    const { curves } = await runCell({ horizon: 3, replicates: 400_000, environment, policies });
    const chance = (logWeight) => 0.25 + 0.5 * (0.25 + 0.5 / (1 + Math.exp(-logWeight)));
    const later = (logWeight, rounds) => {
      const p = chance(logWeight);
      return rounds === 0 ? p : p * later(logWeight + 0.25 / p, rounds - 1) + (1 - p) * later(logWeight, rounds - 1);
    };
    expectAgreement({ mean: curves.optimal_rate[2], se: 0.5 / Math.sqrt(400_000) }, later(0, 2));
  });
});

test('a split gives each arm its share', async () => {
  const { arms } = await runCell({ ...study, policies: [{ type: 'uniform', split: [70, 0, 30] }] });
  expectAgreement({ mean: arms.pulls_mean[0], se: Math.sqrt((60 * 0.7 * 0.3) / study.replicates) }, 42);
  expect(arms.pulls_mean[1]).toBe(0);
});

describe('top-two sampling', () => {
  test('of two arms plays the leader with probability beta', async () => {
    const environment = { type: 'gaussian', means: [100, 0] };
    const { regret } = await runCell({ ...study, environment, policies: [{ type: 'top-two', beta: 0.7 }] });
    expectAgreement(regret, 100 * (1 + 58 * 0.3));
  });

  const close = [0.3, 0.6, 0.5, 0.1];
  const prior = { mean: 0, sd: 0.5 };
  test.each([
    [{ type: 'bernoulli' }, {}, bernoulli(close), thompsonBernoulli()],
    [{ type: 'gaussian', sd: 0.7 }, { prior }, gaussian(close, 0.7), thompsonGaussian({ sd: 0.7, prior })],
  ])('agrees with unlimited resampling for %j', async (given, parameters, environment, thompson) => {
    const { arms } = await runCell({
      horizon: 40,
      replicates: 8000,
      environment: { ...given, means: close },
      policies: [{ type: 'top-two', ...parameters }],
    });
    const { pulls } = simulateReference({ horizon: 40, replicates: 1000, environment, policy: topTwo(thompson) });
    for (const [arm, expected] of pulls.entries()) {
      expectAgreement({ mean: arms.pulls_mean[arm], se: expected.se / Math.sqrt(8) }, expected);
    }
  });

  test('still finds the nearest rival when no draw would', async () => {
    const environment = { type: 'gaussian', means: [0, 100, 50, ...Array(20).fill(-1e6)] };
    const { arms } = await runCell({
      horizon: 24,
      replicates: 50,
      environment,
      policies: [{ type: 'top-two', beta: 0 }],
    });
    expect([...arms.pulls_mean.slice(0, 4)]).toEqual([1, 1, 2, 1]);
  });
});
