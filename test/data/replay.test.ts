import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCell } from '../support/cells.ts';
import { scratch } from '../support/cli.ts';
import { fileOf } from './files.ts';
import { expectDataError, expectWithin, fewClicks, logOf, uniforms } from './logs.ts';

/** Two kinds of visitor, equally common. Each clicks with chance 0.7 on the arm of its own number and 0.1 on the other. */
function visitors(rows: number, chanceOfOwn: number, seed = 1): string {
  const random = uniforms(seed);
  return logOf('kind,arm,click,p', rows, () => {
    const kind = Number(random() < 0.5);
    const own = random() < chanceOfOwn;
    return [kind, own ? kind : 1 - kind, Number(random() < (own ? 0.7 : 0.1)), own ? chanceOfOwn : 1 - chanceOfOwn];
  });
}

const plain = (choose: string) => ({
  module: join(scratch({ 'p.mjs': `export default { warmup: 0, create: () => ({ choose: ${choose} }) };` }), 'p.mjs'),
});
const replay = (file: string, more: object = {}) => ({ type: 'replay', file, arm: 'arm', reward: 'click', ...more });
const run = (environment: object, policy: object, more: object = {}) =>
  runCell({ horizon: 200, replicates: 2048, environment, policies: [policy], ...more });
const totalError = (summary) => Math.hypot(summary.reward_per_round_se, summary.reward_per_round_data_se);

describe.each([
  ['a uniform log', 0.5, {}],
  ['a log that favoured the better arm', 0.8, { propensity: 'p' }],
])('%s', (_, chanceOfOwn, columns) => {
  const rows = 20_000;

  test('recovers the value of uniform choice, with the error of the weighted mean', async () => {
    const { summary } = await run(replay(visitors(rows, chanceOfOwn), columns), { type: 'uniform' });
    // The variance of the self-normalised estimate: E[w² (r - 0.4)²] / rows, with w = 0.5 / p.
    const variance = (0.25 / chanceOfOwn) * (0.21 + 0.09) + (0.25 / (1 - chanceOfOwn)) * (0.09 + 0.09);
    expectWithin(summary.reward_per_round, 0.4, totalError(summary));
    expectDataError(summary.reward_per_round_data_se, Math.sqrt(variance / rows));
  });

  test('recovers the value of a policy that reads the context, with the error of the rows it keeps', async () => {
    const environment = replay(visitors(1000, chanceOfOwn), { ...columns, features: ['kind'] });
    const { summary } = await run(environment, plain('({ features }) => features[1]'), { horizon: 100 });
    expectWithin(summary.reward_per_round, 0.7, totalError(summary));
    expectDataError(summary.reward_per_round_data_se, Math.sqrt(0.21 / (1000 * chanceOfOwn)));
  });
});

test('a learning policy earns what it would have earned live', async () => {
  const random = uniforms(2);
  const [means, chances] = [
    [0.2, 0.5, 0.6],
    [0.7, 0.2, 0.1],
  ];
  const file = logOf('arm,click,p', 100_000, () => {
    const uniform = random();
    const arm = uniform < 0.7 ? 0 : uniform < 0.9 ? 1 : 2;
    return [arm, Number(random() < means[arm]), chances[arm]];
  });
  const more = { feedback: { batch: 5, delay: 3 } };
  const { summary } = await run(replay(file, { propensity: 'p' }), { type: 'thompson' }, more);
  const live = (await run({ type: 'bernoulli', means }, { type: 'thompson' }, more)).summary;
  const liveError = live.reward_sd / 200 / Math.sqrt(2048);
  expectWithin(summary.reward_per_round, live.reward_mean / 200, Math.hypot(totalError(summary), liveError));
});

test('rows count by the inverse of their propensities, whatever the rewards', async () => {
  const rows = [
    [1, 0.8],
    [1.01, 0.1],
    [1.02, 0.4],
    [9, 0.2],
  ];
  const file = logOf('arm,click,p', 400, (row) => ['a', ...rows[row % 4]]);
  const more = { horizon: 100, keep: { traces: 200 } };
  const { traces } = await run(replay(file, { propensity: 'p' }), { type: 'uniform' }, more);
  for (const [reward, p] of rows) {
    const chance = 1 / p / 18.75;
    const share = traces.reward.filter((value) => value === reward).length / 20_000;
    expectWithin(share, chance, Math.sqrt((chance * (1 - chance)) / 20_000));
  }
});

test.each([
  ['without features', {}, () => ({ type: 'uniform' })],
  ['with features', { features: ['kind'] }, () => plain('({ features }) => features[1]')],
])('the log runs out after a binomial number of rounds, %s', async (_, columns, policy) => {
  const file = logOf('kind,arm,click', 100, (row) => [row % 2, (row >> 1) % 2, 1]);
  const { summary, curves, arms, traces } = await run(replay(file, columns), policy(), { keep: { traces: 2048 } });
  expectWithin(summary.accepted_rounds_mean, 50, 5 / Math.sqrt(2048));
  // P(Binomial(100, 1/2) ≥ 55) = 0.18410.
  expectWithin(curves.replicates[54] / 2048, 0.1841, Math.sqrt((0.1841 * 0.8159) / 2048));
  expect([curves.replicates[9], curves.reward_mean[54], curves.replicates[100]]).toEqual([2048, 55, 0]);
  expect([curves.reward_mean[100], curves.regret_mean[0], summary.regret_data_se]).toEqual([NaN, NaN, NaN]);
  expect(arms.pulls_mean[0] + arms.pulls_mean[1]).toBeCloseTo(summary.accepted_rounds_mean, 9);
  expect(traces.t.length / 2048).toBeCloseTo(summary.accepted_rounds_mean, 9);
});

test('features are a constant, numbers, and an indicator for each category in order', async () => {
  const file = logOf('arm,click,age,town,code', 40, (row) =>
    row % 2 ? ['a', 1, 31.5, 'Oslo', 10] : ['a', 0, 7, 'Bern', 9],
  );
  const shown = `({ features }) => ['1,31.5,0,1,0,1', '1,7,1,0,1,0'].includes(features.join()) ? 0 : -1`;
  const { summary } = await run(replay(file, { features: ['age', 'town'], categories: ['code'] }), plain(shown));
  expect(summary.accepted_rounds_mean).toBe(40);
});

test('many replicates on few clicks are no more certain than the clicks', async () => {
  const environment = replay(fewClicks(), { arm: 'item' });
  const { summary } = await run(environment, { type: 'uniform' }, { horizon: 400, replicates: 8192 });
  expect(summary.accepted_rounds_mean).toBeCloseTo(10_000 / 34, -0.5);
  expect(summary.reward_per_round_se).toBeLessThan(Math.sqrt(46) / 10_000 / 10);
  expect(summary.reward_per_round_data_se).toBeGreaterThan((0.8 * Math.sqrt(46)) / 10_000);
});

describe('refuses', () => {
  const uneven = (p: (arm: number) => number) =>
    logOf('arm,click,p', 1000, (row) => [+(row < 100), 0, p(+(row < 100))]);
  test.each<[string, () => object, string]>([
    ['an uneven log', () => replay(uneven(() => 1)), '"0" has 900 and "1" has 100'],
    [
      'propensities that hide it',
      () =>
        replay(
          uneven(() => 0.5),
          { propensity: 'p' },
        ),
      'the same probability',
    ],
    ['a short log', () => replay(logOf('arm,click', 58, (row) => [row % 2, 0])), 'about 29 rounds and needs 30'],
    [
      'a tiny propensity',
      () =>
        replay(
          logOf('arm,click,p', 1000, (row) => [row % 2, 0, row ? 0.5 : 0.002]),
          { propensity: 'p' },
        ),
      'the smallest propensity',
    ],
    ['a propensity of 0', () => replay(fileOf('arm,click,p\na,1,0'), { propensity: 'p' }), 'row 2, column "p"'],
    ['the reward as a feature', () => replay(visitors(100, 0.5), { features: ['Click'] }), 'not known before'],
  ])('%s', (_, environment, message) => expect(run(environment(), { type: 'uniform' })).rejects.toThrow(message));
});

describe('an index that is NaN without a reward', () => {
  const policy = { type: 'index', formula: 'mean + sqrt(log(t) / n)' };

  test('gives the same first replicates when their number is no multiple of four', async () => {
    const [environment, keep] = [replay(visitors(600, 0.5)), { replicates: true }];
    const [five, eight] = [
      await run(environment, policy, { replicates: 5, keep }),
      await run(environment, policy, { replicates: 8, keep }),
    ];
    expect(five.replicates.reward).toEqual(eight.replicates.reward.slice(0, 5));
  });

  test('is not asked for once the log has ended within the warm-up', async () => {
    // Arms are rare enough that some replicates run out before each has been played.
    const log = logOf('arm,click', 1600, (row) => [row % 50, row % 3 ? 0 : 1]);
    const { summary } = await run(replay(log), policy, { replicates: 64 });
    expect(summary.accepted_rounds_mean).toBeCloseTo(1600 / 50, -1);
  });
});
