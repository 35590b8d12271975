import { expect, it } from 'vitest';
import { runCell } from '../support/cells.ts';

const study = { horizon: 200, replicates: 300, policies: ['uniform'] };

it.each([
  { type: 'bernoulli', means: [0.3, '1 - 0.7'] },
  { type: 'gaussian', means: [0, '0.3 - 0.1 - 0.2'] },
  { type: 'uniform', lows: [0.2, 0.1], highs: [0.4, 0.5] },
  {
    type: 'discrete',
    values: [0, 1, 2, 3],
    probabilities: [
      [0.3, 0.2, 0.2, 0.3],
      [0.1, 0.4, 0.4, 0.1],
    ],
  },
])('%j is an A/A test, in which every stop is wrong', async (environment) => {
  const { summary } = await runCell({ ...study, environment, stopping: { rule: 'test', every: 10 }, inference: {} });
  expect(summary).toMatchObject({ regret_mean: 0, right_rate: 0, best_arm_rate: 1, power: Number.NaN });
  expect(summary.wrong_rate).toBeGreaterThan(0.1);
});

it.each([
  { type: 'bernoulli', means: [0.3, '1 - 0.7'], changes: [{ after: 50, means: ['1 - 0.9', 0.1] }] },
  { type: 'segments', segments: [{ means: [0.3, '1 - 0.7'] }, { means: ['1 - 0.9', 0.1] }] },
])('%j has no regret', async (environment) => {
  expect((await runCell({ ...study, environment })).summary).toMatchObject({ regret_mean: 0, optimal_rate: 1 });
});

it.each([
  [{ type: 'gaussian', means: [1e15, 1e15 + 1] }, 1],
  [{ type: 'gaussian', means: [0, 1e-30], sd: 0 }, 1e-30],
  [{ type: 'bernoulli', means: [1e-12, 2e-12] }, 1e-12],
])('%j keeps its real gap', async (environment, gap) => {
  const { regret } = await runCell({ ...study, environment, policies: [{ type: 'uniform', split: [1, 0] }] });
  expect(regret.mean / gap).toBeCloseTo(200, 6);
});
