import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { VIEWS } from '../../src/data/dataset.ts';
import { drawReward } from '../../src/data/draw.ts';
import { loadLog } from '../../src/data/log.ts';
import { dataError } from '../../src/data/uncertainty.ts';
import { runCell, runCells } from '../support/cells.ts';
import { fileOf, inputOf } from './files.ts';
import { expectDataError, expectWithin, fewClicks, logOf, uniforms } from './logs.ts';

const summaryOf = (rows: string) => ({
  type: 'empirical',
  file: fileOf(`page,visits,orders\n${rows}`),
  arm: 'page',
  trials: 'visits',
  successes: 'orders',
});
const study = (environment: object, policy: object = { type: 'uniform' }, more: object = {}) => ({
  horizon: 200,
  replicates: 4096,
  environment,
  policies: [policy],
  ...more,
});

describe('a summary table', () => {
  test('is Bernoulli arms in its own order, with rows added up and no totals line', async () => {
    const table = await runCell(study(summaryOf('z,60,20\na,50,30\nz,40,20\nTotal,150,70'), { type: 'thompson' }));
    const arms = await runCell(study({ type: 'bernoulli', means: [0.4, 0.6] }, { type: 'thompson' }));
    expect(table.arms.name).toEqual(['z', 'a']);
    expect([...table.arms.observations]).toEqual([100, 50]);
    expect(table.curves.regret_mean).toEqual(arms.curves.regret_mean);
  });

  test.each([1, 10_000])('has the binomial standard error, at %d times the trials', async (times) => {
    const environment = summaryOf(`a,${400 * times},${40 * times}\nb,${900 * times},${450 * times}`);
    const { summary } = await runCell(study(environment, { type: 'uniform' }, { replicates: 32_768 }));
    const se = Math.sqrt((0.1 * 0.9) / 400 / times + (0.5 * 0.5) / 900 / times);
    expectWithin(summary.reward_per_round, 0.3, summary.reward_per_round_se);
    expectDataError(summary.reward_per_round_data_se, se / 2);
    expectDataError(summary.regret_data_se, 100 * se);
  });

  test('without a single success is not certain', async () => {
    const { summary } = await runCell(study(summaryOf('a,100,0\nb,100,0')));
    // Each rate is Beta(1/2, 100).
    const [mean, variance] = [0.5 / 100.5, 50 / 100.5 ** 2 / 101.5];
    expect(summary.reward_per_round).toBe(0);
    expectDataError(summary.reward_per_round_data_se, Math.sqrt(mean ** 2 + variance / 2));
  });

  test.each([
    [summaryOf('a,10,1\nb,10,11'), 'arm "b" has 11 in column "orders", more than its 10 in column "visits"'],
    [summaryOf('a,10,0.5'), '"0.5" is not a whole number'],
    [summaryOf('a,0,0\nb,0,0'), 'no row is left'],
    [{ ...summaryOf('a,1,1'), reward: 'orders' }, 'name either'],
  ])('is refused with its cause (%#)', (environment, message) =>
    expect(runCell(study(environment))).rejects.toThrow(message),
  );
});

describe('a log', () => {
  test('gives each reward of the arm with its frequency', async () => {
    const file = fileOf('arm,reward\nad 10,7\nad 9,0\nad 9,0.001\nad 9,0\nad 9,50');
    const environment = { type: 'empirical', file, arm: 'arm', reward: 'reward' };
    const { arms, traces } = await runCell(study(environment, { type: 'uniform' }, { keep: { traces: 100 } }));
    expect(arms.name).toEqual(['ad 9', 'ad 10']);
    for (const [arm, reward, chance] of [
      [1, 0, 1 / 4],
      [1, 0.001, 1 / 8],
      [1, 50, 1 / 8],
      [2, 7, 1 / 2],
    ]) {
      const count = traces.reward.filter((value, row) => value === reward && traces.arm[row] === arm).length;
      expectWithin(count / 20_000, chance, Math.sqrt((chance * (1 - chance)) / 20_000));
    }
  });

  test('pays its own rewards after another log of the same shape', async () => {
    for (const shift of [0, 100, 0]) {
      const rewards = [1, 1.125, 9].map((reward) => reward + shift);
      const file = logOf('arm,reward', 3, (row) => ['a', rewards[row]]);
      const environment = { type: 'empirical', file, arm: 'arm', reward: 'reward' };
      const { traces } = await runCell(study(environment, { type: 'uniform' }, { replicates: 1, keep: { traces: 1 } }));
      expect(new Set(traces.reward)).toEqual(new Set(rewards));
    }
  });

  test.each([0, 1e9])('of skewed rewards around %d has the standard error of their mean', async (shift) => {
    const random = uniforms(1);
    const rewards = Array.from({ length: 4000 }, () => Math.log(random()) ** 2);
    const mean = rewards.reduce((a, b) => a + b) / 4000;
    const variance = rewards.reduce((sum, reward) => sum + (reward - mean) ** 2, 0) / 4000;
    const file = logOf('arm,reward', 4000, (row) => [row % 2, shift + rewards[row]]);
    const { summary } = await runCell(study({ type: 'empirical', file, arm: 'arm', reward: 'reward' }));
    expectWithin(summary.reward_per_round - shift, mean, summary.reward_per_round_se);
    expectDataError(summary.reward_per_round_data_se, Math.sqrt(variance / 4000));
  });

  test('keeps its means and rewards in shared memory, whatever they are', () => {
    const reward = fc.oneof(fc.integer({ min: 0, max: 1 }), fc.integer());
    const logs = fc.array(fc.tuple(fc.integer({ min: 0, max: 3 }), reward), { minLength: 1, maxLength: 40 });
    const uniform = fc.constantFrom(2 ** -33, 0.3, 0.5, 1 - 2 ** -33);
    const property = fc.asyncProperty(logs, uniform, uniform, async (rows, first, second) => {
      const file = logOf('a,r', rows.length, (row) => rows[row]);
      const log = await loadLog(inputOf(file), { arm: 'a', reward: 'r' });
      for (const array of [log.means, log.strata.before, log.rewards ?? log.means]) {
        expect(array.buffer).toBeInstanceOf(SharedArrayBuffer);
      }
      for (const [arm, name] of log.arms.entries()) {
        const own = rows.filter((row) => row[0] === Number(name)).map((row) => row[1]);
        expect(log.means[arm]).toBeCloseTo(own.reduce((a, b) => a + b) / own.length, 4);
        for (let view = 0; view < (log.binary ? 1 : VIEWS); view++) {
          expect(own).toContain(drawReward(log, view, arm, first, second));
        }
      }
    });
    return fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('of few clicks does not show that learning pays, though its noise makes arms differ', async () => {
    const environment = { type: 'empirical', file: fewClicks(), arm: 'item', reward: 'click' };
    const policies = [{ type: 'uniform' }, { type: 'greedy' }];
    const [even, greedy] = (await runCells({ horizon: 2000, replicates: 2048, environment, policies })).map(
      ({ score }) => score,
    );
    expect(even.mean - greedy.mean).toBeGreaterThan(10 * Math.hypot(even.se, greedy.se));
    expect(even.mean - greedy.mean).toBeLessThan(1.96 * dataError(even.dataShifts, greedy.dataShifts));
  });
});
