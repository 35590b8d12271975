import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { environments } from '../../src/environments/index.ts';
import { loadStudy } from '../../src/study/index.ts';
import { estimate, expectAgreement } from '../reference/agreement.ts';
import { runCell, runCells } from '../support/cells.ts';

const policies = [{ type: 'uniform' }];

async function factsOf(environment, horizon = 101) {
  const { cells } = await loadStudy({ horizon, replicates: 1, environment, policies });
  const { type, parameters } = cells[0].cell.environment;
  return environments.find((each) => each.type === type).describe({ parameters, horizon, data: undefined });
}

/** A function that gives the rewards of one arm in one round. */
async function rewardsOf(environment, horizon: number, replicates: number) {
  const { traces } = await runCell({ horizon, replicates, keep: { traces: replicates }, environment, policies });
  return (round: number, arm = 1): number[] =>
    traces.reward.filter((_, row) => traces.t[row] === round && traces.arm[row] === arm);
}

function expectMoments(rewards: number[], mean: number, variance: number) {
  expectAgreement(estimate(rewards), mean);
  expectAgreement(estimate(rewards.map((reward) => (reward - mean) ** 2)), variance, { label: 'variance' });
}

/** Each arm starts with a mean of 0.4. `variance` is the closed form at mean m, with the shape that the docs say stays. */
const FAMILIES = [
  { arm: { type: 'gaussian', mean: 0.4, sd: 2 }, keys: { sd: 2 }, variance: () => 4 },
  { arm: { type: 'bernoulli', mean: 0.4 }, variance: (m) => m * (1 - m) },
  { arm: { type: 'exponential', mean: 0.4 }, variance: (m) => m * m },
  { arm: { type: 'poisson', mean: 0.4 }, variance: (m) => m },
  { arm: { type: 'student-t', mean: 0.4, df: 10, scale: 2 }, keys: { df: 10, scale: 2 }, variance: () => (4 * 10) / 8 },
  {
    arm: { type: 'uniform', low: 0.1, high: 0.7 },
    own: { lows: [0.1], highs: [0.7] },
    keys: { width: 0.6 },
    variance: () => 0.36 / 12,
  },
  {
    arm: { type: 'beta', a: 2, b: 3 },
    own: { a: [2], b: [3] },
    keys: { concentration: 5 },
    variance: (m) => (m * (1 - m)) / 6,
  },
  {
    arm: { type: 'log-normal', mu: Math.log(0.4) - 0.125, sigma: 0.5 },
    own: { mus: [Math.log(0.4) - 0.125], sigma: 0.5 },
    keys: { sigma: 0.5 },
    variance: (m) => m * m * Math.expm1(0.25),
  },
  {
    arm: { type: 'discrete', values: [0.5, 0, 1], probabilities: [0.8, 0.2, 0] },
    own: { values: [0.5, 0, 1], probabilities: [[0.8, 0.2, 0]] },
    keys: { values: [0.5, 0, 1], probabilities: [[0.8, 0.2, 0]] },
    // The second moment is 0.2 at a mean of 0.4, and linear in the mean from there to 0 at 0 and to 1 at 1.
    variance: (m) => (m < 0.4 ? m / 2 : 0.2 + ((m - 0.4) * 0.8) / 0.6) - m * m,
  },
].map(({ arm, keys, own, variance }) => ({
  type: arm.type,
  arm,
  variance,
  byMeans: (means) => ({ type: arm.type, ...keys, means }),
  alone: { type: arm.type, ...(own ?? { ...keys, means: [0.4] }) },
}));

const changing = (arms: number) => ({
  changes: [{ after: 3, means: Array(arms).fill(0.1) }],
  trend: 0.05,
  season: { amplitude: 0.1, period: 4 },
});
/** The means of rounds 1 to 4 under those keys, by the table in docs/contexts.md. */
const MEANS = [0.4, 0.4 + 0.05 + 0.1, 0.4 + 0.1, 0.1 + 0.15 - 0.1];

describe.each(FAMILIES)('$type', ({ alone, byMeans, variance }) => {
  it('follows changes, a trend and a season', async () => {
    const rewardsIn = await rewardsOf({ ...alone, ...changing(1) }, 4, 4000);
    for (const [i, mean] of MEANS.entries()) expectMoments(rewardsIn(i + 1), mean, variance(mean));
  });

  it('draws a mean for each replicate, and keeps it', async () => {
    const rewardsIn = await rewardsOf(byMeans({ draw: 'uniform', arms: 1, low: 0.4, high: 1 }), 2, 4000);
    // Simpson's rule is exact for these variances. The means' own variance, 0.03, is two rewards' covariance.
    const within = (variance(0.4) + 4 * variance(0.7) + variance(1)) / 6;
    const [first, second] = [rewardsIn(1), rewardsIn(2)];
    expectMoments(first, 0.7, within + 0.03);
    expectAgreement(estimate(first.map((reward, i) => (reward - 0.7) * (second[i] - 0.7))), 0.03);
  });

  it('has the greatest standard deviation of an arm as its spread', async () => {
    expect((await factsOf(alone)).spread).toBeCloseTo(Math.sqrt(variance(0.4)), 12);
    const facts = await factsOf(byMeans([0.1, 0.6, 0.3]));
    expect(facts.spread).toBeCloseTo(Math.sqrt(Math.max(...[0.1, 0.6, 0.3].map(variance))), 12);
    expect(facts.means).toEqual([0.1, 0.6, 0.3]);
  });
});

describe('mixed arms', () => {
  const arms = FAMILIES.map(({ arm }) => arm);

  it('move as their families do', async () => {
    const rewardsIn = await rewardsOf({ type: 'mixed', arms, ...changing(arms.length) }, 4, 10_000);
    for (const [arm, { variance }] of FAMILIES.entries()) {
      for (const round of [2, 4])
        expectMoments(rewardsIn(round, arm + 1), MEANS[round - 1], variance(MEANS[round - 1]));
    }
  });

  it('take drawn means', async () => {
    const environment = { type: 'mixed', arms, means: { draw: 'uniform', arms: 9 } };
    const { summary, regret } = await runCell({ horizon: 10, replicates: 4000, environment, policies });
    // The greatest of nine uniforms has mean 9 / 10.
    expectAgreement(regret, 10 * (0.9 - 0.5));
    expectAgreement({ mean: summary.reward_mean, se: summary.reward_sd / Math.sqrt(4000) }, 5);
  });

  it('are each cut at their own limits, so that the best arm can change', async () => {
    const pair = [
      { type: 'bernoulli', mean: 1 },
      { type: 'gaussian', mean: 0.5, sd: 0 },
    ];
    const environment = { type: 'mixed', arms: pair, trend: 1 };
    const { summary } = await runCell({ horizon: 3, replicates: 4, environment, policies: [{ type: 'oracle' }] });
    expect([summary.reward_mean, summary.regret_mean]).toEqual([1 + 1.5 + 2.5, 0]);
  });

  it('are each reflected at their own limits', async () => {
    const walkers = [
      { type: 'gaussian', mean: 0, sd: 0 },
      { type: 'log-normal', mu: -200, sigma: 0 },
      { type: 'discrete', values: [3, 5], probabilities: [1, 0] },
      { type: 'discrete', values: [7], probabilities: [1] },
    ];
    const rewardsIn = await rewardsOf({ type: 'mixed', arms: walkers, walk: 4 }, 5, 8000);
    // Four steps make N(0, 64): free, folded at 0 into a half-normal, and folded between 3 and 5 into a uniform.
    expectMoments(rewardsIn(5, 1), 0, 64);
    expectMoments(rewardsIn(5, 2), 8 * Math.sqrt(2 / Math.PI), 64 * (1 - 2 / Math.PI));
    expectMoments(rewardsIn(5, 3), 4, 1);
    expect(new Set(rewardsIn(5, 4))).toEqual(new Set([7]));
  });

  it('that are all Bernoulli give what that environment gives', async () => {
    const means = [0.3, 0.5];
    const environment = [
      { type: 'mixed', arms: means.map((mean) => ({ type: 'bernoulli', mean })) },
      { type: 'bernoulli', means },
    ];
    const [a, b] = await runCells({ horizon: 50, replicates: 100, environment, policies: [{ type: 'thompson' }] });
    expect(a.summary).toEqual(b.summary);
  });
});

it.each(FAMILIES.filter(({ type }) => !['gaussian', 'student-t', 'uniform'].includes(type)))(
  '$type pays 0 once a trend has taken its mean there',
  async ({ alone }) => {
    expect(new Set((await rewardsOf({ ...alone, trend: -1 }, 2, 500))(2))).toEqual(new Set([0]));
  },
);

it('never pays outside the range that it tells policies', async () => {
  const amount = fc.integer({ min: -20, max: 20 }).map((n) => n / 21);
  const property = fc.asyncProperty(
    fc.constantFrom(...FAMILIES.slice(5)),
    amount,
    amount,
    fc.boolean(),
    async (family, trend, amplitude, walks) => {
      const environment = {
        ...family.alone,
        trend: trend / 9,
        season: { amplitude, period: 4 },
        walk: walks ? 0.3 : 0,
      };
      const [low, high] = (await factsOf(environment, 9)).range ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
      const { traces } = await runCell({ horizon: 9, replicates: 50, keep: { traces: 50 }, environment, policies });
      expect(traces.reward.filter((reward) => !(reward >= low && reward <= high))).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

/** The same environment of one arm, with every number but a count written as a formula over K. */
const overK = (environment) =>
  JSON.parse(JSON.stringify(environment), (key, value) =>
    typeof value === 'number' && key !== 'arms' ? `${value} * K` : value,
  );

it.each(FAMILIES)('lets the numbers of $type depend on K', async ({ arm, alone, byMeans }) => {
  const drawn = (arms) => byMeans({ draw: 'uniform', arms, low: 0.2 });
  for (const environment of [
    alone,
    { ...alone, ...changing(1) },
    byMeans([0.5]),
    drawn(1),
    { type: 'mixed', arms: [arm] },
  ]) {
    expect(await factsOf(overK(environment))).toEqual(await factsOf(environment));
  }
  await expect(factsOf(drawn('K'))).rejects.toThrow('cannot depend on K');
});

const UNIFORM = { type: 'uniform', lows: [0], highs: [1] };
const STARS = { type: 'discrete', values: [1, 2, 3, 4], probabilities: [[0, 0.5, 0.5, 0]] };

it.each([
  [{ ...UNIFORM, trend: 0.25 }, [0, 26]],
  [{ ...UNIFORM, season: { amplitude: -2, period: 9 } }, [-2, 3]],
  [
    {
      ...UNIFORM,
      changes: [
        { after: 5, means: [-1] },
        { after: 101, means: [9] },
      ],
    },
    [-1.5, 1],
  ],
  [{ ...UNIFORM, walk: 0.001 }, undefined],
  [{ type: 'uniform', means: { draw: 'uniform', arms: 3, low: 0.25, high: 0.75 }, width: 0.5 }, [0, 1]],
  [STARS, [2, 3]],
  [{ ...STARS, trend: 0.001 }, [2, 4]],
  [{ ...STARS, walk: 0.001 }, [1, 4]],
])('gives %j the range %j', async (environment, range) => {
  expect((await factsOf(environment)).range).toEqual(range);
});

it.each([
  [{ type: 'student-t', means: [0], df: 2, scale: 3 }, 3],
  [{ type: 'gaussian', means: [0, 0], sds: [1, 3], walk: 9 }, 3],
  [{ type: 'bernoulli', means: { draw: 'beta', arms: 2, a: 1, b: 9 } }, 0.3],
  [{ type: 'bernoulli', means: [0, 0], walk: 0.5 }, 0.5],
  [{ type: 'poisson', means: [0], trend: 1 }, 10],
  [{ type: 'segments', segments: [{ means: [0.1, 0] }, { means: [0.9, 1] }] }, 0.3],
  [{ type: 'logistic', arms: 2, dimension: 2, rate: 0.1 }, 0.3],
  [{ type: 'linear', arms: 2, dimension: 2, sd: 4 }, 4],
])('gives %j the spread %d', async (environment, spread) => {
  expect((await factsOf(environment)).spread).toBeCloseTo(spread, 12);
});

it.each([
  [{ type: 'poisson', means: { draw: 'normal', arms: 2 } }, /means.*draws can fall outside \[0, /],
  [{ type: 'exponential', means: [1, 1], changes: [{ after: 1, means: [1, -1] }] }, /changes.*-1 is outside.*arm 2/],
  [{ ...STARS, means: [2, 5] }, /means.*5 is outside \[1, 4\]/],
  [
    { ...STARS, values: Array(20).fill(1), probabilities: [Array(20).fill(0.05)], means: { draw: 'beta', arms: 1e5 } },
    /limit/,
  ],
  [{ type: 'mixed', arms: [FAMILIES[0].arm], means: [1, 2] }, /means.*2 values for 1 arms/],
  [{ ...UNIFORM, means: [1] }, /either lows and highs, or means and width/],
  [{ type: 'beta', means: [0.5] }, /either a and b, or means and concentration/],
  [{ type: 'log-normal' }, /either mus or means/],
])('refuses %j', async (environment, message) => {
  await expect(runCell({ horizon: 5, replicates: 4, environment, policies })).rejects.toThrow(message);
});
