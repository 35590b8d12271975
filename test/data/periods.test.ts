import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { type Dataset, VIEWS } from '../../src/data/dataset.ts';
import { loadLog } from '../../src/data/log.ts';
import { loadSummary } from '../../src/data/summary.ts';
import { runCell } from '../support/cells.ts';
import { fileOf, meansOf } from './files.ts';
import { expectDataError, expectWithin, uniforms } from './logs.ts';

const columns = { arm: 'variant', trials: 'visitors', successes: 'conversions' };
const header = 'day,variant,visitors,conversions\n';
const sum = (values: number[]) => values.reduce((a, b) => a + b);

describe('four equal arms whose rate drifts, logged by Thompson sampling', () => {
  const file = fileURLToPath(new URL('fixtures/drifting-daily.csv', import.meta.url));
  const days = [...readFileSync(file, 'utf8').matchAll(/,A,(\d+),(\d+)/g)].map(([, n, hits]) => [+n, +hits]);
  async function alwaysA(more: object) {
    const environment = { type: 'empirical', file, ...columns, ...more };
    const policies = [{ type: 'uniform', split: [1, 0, 0, 0] }];
    return (await runCell({ horizon: 2000, replicates: 4096, environment, policies })).summary;
  }

  test("have an error that counts how much an arm's days differ", async () => {
    const [trials, hits] = [0, 1].map((place) => sum(days.map((day) => day[place])));
    // The jackknife over days, which is nearly three times the binomial error.
    const without = days.map(([n, own]) => (hits - own) / (trials - n) - hits / trials);
    const se = Math.sqrt((13 / 14) * sum(without.map((move) => move * move)));
    expect(se).toBeGreaterThan((2.5 * Math.sqrt(hits)) / trials);
    expectDataError((await alwaysA({})).reward_per_round_data_se, se);
  });

  test('have with `period` the plain mean of their daily rates, and its binomial error', async () => {
    const { A, D } = await meansOf({ file, ...columns, period: 'day' });
    expect(A).toBeCloseTo(sum(days.map(([n, hits]) => hits / n)) / 14, 12);
    expect([A, D].map((mean) => mean.toFixed(4))).toEqual(['0.0399', '0.0364']);
    const se = Math.sqrt(sum(days.map(([n, hits]) => (hits * (n - hits)) / n ** 3))) / 14;
    expectDataError((await alwaysA({ period: 'day' })).reward_per_round_data_se, se);
  });
});

describe('over many files, the stated variance of a difference is its true one', () => {
  const inMemory = (text: string) => {
    const content = new TextEncoder().encode(text);
    const open = async () => ({ size: content.length, read: async (start, end) => content.slice(start, end) });
    return { files: [{ name: 'data', open }] };
  };
  const FILES = 200;

  async function expectCalibrated(load: () => Promise<Dataset>) {
    const excess: number[] = [];
    for (let count = 0; count < FILES; count++) {
      const { means } = await load();
      const gaps = Array.from({ length: VIEWS }, (_, view) => means[2 * view] - means[2 * view + 1]);
      excess.push(gaps[0] ** 2 - sum(gaps.map((gap) => (gap - gaps[0]) ** 2)) / (VIEWS - 1));
    }
    expectWithin(sum(excess) / FILES, 0, Math.sqrt(sum(excess.map((value) => value ** 2))) / FILES);
  }

  test.each([
    ['days that differ, pooled', 0, 0.3, undefined],
    ['a common drift, by period', 0.06, 0, 'day'],
    ['both, by period', 0.04, 0.3, 'day'],
  ])('for counts with %s', (_, drift, wobble, period) => {
    const random = uniforms(3);
    return expectCalibrated(() => {
      const rows = Array.from({ length: 20 }, (_, row) => {
        const [day, arm] = [row >> 1, row % 2];
        const [trials, rate] = [arm ? 50 + 40 * day : 410 - 40 * day, 0.2 + drift * day + wobble * random()];
        return [day, arm, trials, sum(Array.from({ length: trials }, () => +(random() < rate)))].join();
      });
      return loadSummary(inMemory(header + rows.join('\n')), { ...columns, period });
    });
  });

  test.each([1, 8])('for a log of sales that drift far, with %d or more a day', (least) => {
    const random = uniforms(4);
    return expectCalibrated(() => {
      const rows = Array.from({ length: 20 }, (_, row) => {
        const [day, arm] = [row >> 1, row % 2];
        const length = least + (least - 1) * (arm ? day : 0);
        return Array.from({ length }, () => [day, arm, 10 * day + random()].join());
      });
      return loadLog(inMemory(`d,a,r\n${rows.flat().join('\n')}`), { period: 'd', arm: 'a', reward: 'r' });
    });
  });
});

test('a log pays each period equally often', async () => {
  const file = fileOf('day,arm,reward\n1,a,2\n1,a,2\n1,a,5\n2,a,7');
  const environment = { type: 'empirical', file, arm: 'arm', reward: 'reward', period: 'day' };
  const { summary } = await runCell({ horizon: 100, replicates: 400, environment, policies: ['uniform'] });
  expectWithin(summary.reward_per_round, (3 + 7) / 2, summary.reward_per_round_se);
  const wide = { file: fileOf('day,a,b\n1,2,0\n1,4,2\n2,7,3'), arms: 'all', period: 'day' };
  expect(await meansOf(wide)).toEqual({ a: 5, b: 2 });
});

test('a period that lacks an arm is refused, or skipped for all arms', async () => {
  const settings = { file: fileOf(`${header}1,a,10,9\n1,b,,\n2,a,8,1\n2,b,8,2\n2,a,8,3`), ...columns, period: 'day' };
  await expect(meansOf(settings)).rejects.toThrow('arm "b" has no data in period "1"; set `missing: skip`');
  expect(await meansOf({ ...settings, missing: 'skip' })).toEqual({ a: 0.25, b: 0.25 });
});

test('a rate above 1 in a period is refused', () =>
  expect(meansOf({ file: fileOf(`${header}1,a,1,2\n2,a,99,1`), ...columns, period: 'day' })).rejects.toThrow(
    'in period "1", arm "a" has 2 in column "conversions", more than its 1',
  ));
