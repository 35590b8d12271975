import { describe, expect, it } from 'vitest';
import { betaCdf, logGamma } from '../../src/maths/beta.ts';
import { normalCdf } from '../../src/maths/normal.ts';
import { tCdf } from '../maths/student.ts';
import { expectAgreement } from '../reference/agreement.ts';
import { range } from '../reference/simulate.ts';
import { runCell, runCells } from '../support/cells.ts';

const uniform = [{ type: 'uniform' }];

async function rewardsByArm(environment, options = {}) {
  const design = { horizon: 1000, replicates: 60, keep: { traces: 60 }, ...options };
  const { traces, arms } = await runCell({ ...design, environment, policies: uniform });
  const rewards = [...arms.mean].map((_, arm) => traces.reward.filter((_, row) => traces.arm[row] === arm + 1));
  return { rewards, means: [...arms.mean] };
}

/** The share of draws up to each point is binomial. */
function expectDistribution(draws: number[], cdf: (x: number) => number, points: number[]) {
  expect(draws.every(Number.isFinite)).toBe(true);
  for (const point of points) {
    const p = cdf(point);
    const share = draws.filter((draw) => draw <= point).length / draws.length;
    expectAgreement({ mean: share, se: Math.sqrt((p * (1 - p)) / draws.length) }, p, { label: `up to ${point}` });
  }
}

const poisson = (mean: number) => {
  const cdf = (x: number) =>
    range(Math.floor(x) + 1).reduce((sum, k) => sum + Math.exp(k * Math.log(mean) - mean - logGamma(k + 1)), 0);
  const points = [-3, -2, -1, 0, 1, 2, 3].map((z) => Math.max(0, mean + z * Math.sqrt(mean)));
  return { arm: { type: 'poisson', mean }, mean, cdf, points };
};
const beta = (a: number, b: number, points: number[]) => ({
  arm: { type: 'beta', a, b },
  mean: a / (a + b),
  cdf: (x) => betaCdf(x, a, b),
  points,
});
const student = (df: number) => ({
  arm: { type: 'student-t', mean: 2, df, scale: 3 },
  mean: 2,
  cdf: (x) => tCdf((x - 2) / 3, df),
  points: [-20, -4, 1, 2, 5, 20],
});

/** Means and distribution functions are the closed forms. */
const ARMS = [
  { arm: { type: 'gaussian', mean: 1, sd: 2 }, mean: 1, cdf: (x) => normalCdf((x - 1) / 2), points: [-4, 0, 1, 5] },
  { arm: { type: 'bernoulli', mean: 0.3 }, mean: 0.3, cdf: () => 0.7, points: [0, 0.99] },
  { arm: { type: 'exponential', mean: 2 }, mean: 2, cdf: (x) => 1 - Math.exp(-x / 2), points: [0, 0.02, 1, 4, 12] },
  { arm: { type: 'uniform', low: -1, high: 3 }, mean: 1, cdf: (x) => (x + 1) / 4, points: [-1, 0, 2.9, 3] },
  {
    arm: { type: 'log-normal', mu: 1, sigma: 0.8 },
    mean: Math.exp(1.32),
    cdf: (x) => normalCdf((Math.log(x) - 1) / 0.8),
    points: [0.5, 2, 5, 20],
  },
  {
    arm: { type: 'discrete', values: [9, 0, 5, 1, 7], probabilities: [0, 0.5, 0.1, 0.4, 0] },
    mean: 0.9,
    cdf: (x) => (x < 1 ? 0.5 : x < 5 ? 0.9 : 1),
    points: [0, 1, 5],
  },
  ...[0.2, 9.9, 10, 47.5, 1e4].map(poisson),
  beta(2, 5, [0.02, 0.2, 0.5, 0.8]),
  beta(0.001, 0.001, [1e-200, 1e-20, 0.5]),
  beta(1001, 1, [0.995, 0.999, 0.9999]),
  ...[1.5, 4].map(student),
];

describe('reward families', () => {
  it('draws each arm of a mixed environment from its own distribution, and knows its mean', async () => {
    const { rewards, means } = await rewardsByArm(
      { type: 'mixed', arms: ARMS.map(({ arm }) => arm) },
      { horizon: 5000 },
    );
    for (const [i, { mean, cdf, points }] of ARMS.entries()) {
      expect(means[i]).toBeCloseTo(mean, 10);
      expectDistribution(rewards[i], cdf, points);
    }
  });

  const ALONE = [
    { type: 'exponential', means: [1, 3] },
    { type: 'poisson', means: [4, 30] },
    { type: 'uniform', lows: [0, 1], highs: [4, 2] },
    { type: 'beta', a: [0.5, 3], b: [2, 1] },
    { type: 'log-normal', mus: [0, 1], sigma: 0.5 },
    { type: 'student-t', means: [0, 1], df: 5 },
    {
      type: 'discrete',
      values: [0, 1, 10],
      probabilities: [
        [0.33, 0.33, 0.33],
        [0.2, 0.8, 0],
      ],
    },
  ];

  it.each(ALONE)('counts regret on $type arms by the mean of what is drawn', async (environment) => {
    const { summary, regret } = await runCell({ horizon: 100, replicates: 5000, environment, policies: uniform });
    const se = summary.reward_sd / Math.sqrt(5000);
    expectAgreement({ mean: summary.realized_regret_mean, se }, regret);
  });

  it.each([...ALONE, { type: 'mixed', arms: [ARMS[0].arm, ARMS[9].arm] }])(
    'gives policies the same luck on $type arms, whatever they played before',
    async (environment) => {
      const policies = [...uniform, { type: 'etc', trials: 30 }];
      const [a, b] = await runCells({ horizon: 100, replicates: 8, keep: { traces: 8 }, environment, policies });
      const rows = range(800).filter((row) => a.traces.arm[row] === b.traces.arm[row]);
      expect(rows.length).toBeGreaterThan(300);
      expect(rows.map((row) => a.traces.reward[row])).toEqual(rows.map((row) => b.traces.reward[row]));
    },
  );

  it.each([3, 40])('draws %d segments by their shares, and never one whose share is 0', async (count) => {
    const segments = range(count).map((i) => ({ share: i % 3, means: [i] }));
    const { rewards } = await rewardsByArm({ type: 'segments', segments, sd: 0 }, { horizon: 200 });
    const upTo = (x: number) => segments.slice(0, x + 1).reduce((sum, { share }) => sum + share, 0);
    expectDistribution(rewards[0], (x) => upTo(x) / upTo(count), range(count));
    expect(rewards[0].filter((segment) => segment % 3 === 0)).toEqual([]);
  });

  it('sweeps a family without mixing up its cells', async () => {
    const probabilities = [
      [
        [1, 0],
        [0, 1],
      ],
      [
        [0.5, 0.5],
        [1, 0],
      ],
    ];
    const environment = { type: 'discrete', values: [2, 4], probabilities };
    const cells = await runCells({ horizon: 10, replicates: 2000, environment, policies: [{ type: 'oracle' }] });
    expect(cells[0].summary.reward_mean).toBe(40);
    expectAgreement({ mean: cells[1].summary.reward_mean, se: Math.sqrt(10 / 2000) }, 30);
  });

  it('lets policies take their model from mixed arms that are all Gaussian', async () => {
    const arms = [0, 1].map((mean) => ({ type: 'gaussian', mean, sd: 2 }));
    const environment = [
      { type: 'mixed', arms },
      { type: 'gaussian', means: [0, 1], sd: 2 },
    ];
    const [a, b] = await runCells({ horizon: 50, replicates: 500, environment, policies: [{ type: 'thompson' }] });
    expect(a.regret).toEqual(b.regret);
  });

  it.each([
    [{ type: 'bernoulli', means: [0.1, 0.2], names: ['old', 'новый'] }, ['old', 'новый']],
    [{ type: 'gaussian', means: { draw: 'normal', arms: 2 }, names: ['a', 'b'] }, ['a', 'b']],
    [{ type: 'poisson', means: [1, 2], names: ['a', 'b'] }, ['a', 'b']],
    [{ type: 'mixed', arms: [ARMS[0].arm, { ...ARMS[1].arm, name: 'coin' }] }, ['1', 'coin']],
  ])('names the arms of %j', async (environment, names) => {
    expect((await runCell({ horizon: 5, replicates: 4, environment, policies: uniform })).arms.name).toEqual(names);
  });

  it.each([
    [{ type: 'uniform', lows: [0, 3], highs: [1, 2] }, /lows.*above the arm's high of 2/],
    [{ type: 'beta', a: [1, 2], b: [1] }, /b.*1 values for 2 arms/],
    [{ type: 'student-t', means: [0, 1], df: 1 }, /df/],
    [{ type: 'discrete', values: [0, 1], probabilities: [[0.5, 0.4]] }, /probabilities.*add up to 0.9/],
    [
      { type: 'mixed', arms: [{ type: 'discrete', values: [0, 1], probabilities: [1] }] },
      /arms.*1 probabilities for 2/,
    ],
    [{ type: 'bernoulli', means: [0.1, 0.2], names: ['a', 'a'] }, /names.*two arms are named "a"/],
    [{ type: 'exponential', means: [1, 2], names: ['a'] }, /names.*1 values for 2 arms/],
  ])('refuses %j', async (environment, message) => {
    await expect(runCell({ horizon: 5, replicates: 4, environment, policies: uniform })).rejects.toThrow(message);
  });
});
