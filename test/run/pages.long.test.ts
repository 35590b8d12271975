import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PAGE_ROWS } from '../../src/engine/rounds.ts';
import { Journal } from '../../src/run/journal.ts';
import { mergeShards, readResults, runStudy, simulate } from '../../src/simulate.ts';
import { cli, scratch } from '../support/cli.ts';
import { digests, twoAds } from './support.ts';

const horizon = 2 * PAGE_ROWS + 100;
const long = { ...twoAds, horizon, replicates: 600, policies: ['ucb'], record: 'all', keep: { traces: 5 } };
const numbers = (table, name): Float64Array => table.getChild(name).toArray();
const CURVES = ['regret_mean', 'regret_sd', 'reward_mean', 'reward_sd', 'realized_regret_mean', 'optimal_rate'];

const plainPolicy = `export default {
  create: () => ({ choose: () => 1, update() {} }),
};`;
const log = `arm,reward\n${Array.from({ length: 40_000 }, (_, row) => `${row % 2},${row % 3}`).join('\n')}`;

test.each([
  // Close means keep the short record from leaping, which would give it other draws.
  ['blocks of one tile', { environment: { type: 'gaussian', means: [6, 5.99] } }],
  ['blocks of several tiles', { replicates: 70, policies: [{ module: 'plain.js' }] }],
  ['means that change', { replicates: 20, environment: { type: 'gaussian', means: [0, 0], walk: 0.1 } }],
  [
    'a log that runs out',
    {
      replicates: 8,
      horizon: 2 * horizon,
      environment: { type: 'replay', file: 'log.csv', arm: 'arm', reward: 'reward' },
    },
  ],
])('paged curves hold what a short record of the same rounds does: %s', async (_, changes) => {
  const directory = scratch({ 'plain.js': plainPolicy, 'log.csv': log });
  const spec = { ...long, keep: {}, ...changes };
  const at = [1, PAGE_ROWS, PAGE_ROWS + 1, 2 * PAGE_ROWS, 2 * PAGE_ROWS + 1, spec.horizon];
  const [{ curves }, few] = [
    await simulate(spec, { directory }),
    await simulate({ ...spec, record: { at } }, { directory }),
  ];
  expect(numbers(curves, 't').every((t, row) => t === row + 1)).toBe(true);
  expect(curves.numRows).toBe(spec.horizon);
  for (const [row, t] of at.entries()) {
    for (const name of CURVES) {
      const expected = few.curves.get(row)[name];
      expect(curves.get(t - 1)[name], `${name} at ${t}`).toEqual(
        expected === null ? null : expect.closeTo(expected, 7),
      );
    }
  }
});

test.each([1, 5])('%i paged traces are in order, and add up to the curves', async (replicates) => {
  const { traces, curves } = await simulate({ ...long, replicates });
  const [replicate, t, arm, regret] = ['replicate', 't', 'arm', 'cumulative_regret'].map((name) =>
    numbers(traces, name),
  );
  expect(traces.numRows).toBe(replicates * horizon);
  expect(t.every((round, row) => row === (replicate[row] - 1) * horizon + round - 1)).toBe(true);
  // Each play of arm 2 costs exactly 1.
  expect(regret.every((sum, row) => sum === (t[row] > 1 ? regret[row - 1] : 0) + arm[row] - 1)).toBe(true);
  const sums = new Float64Array(horizon);
  for (const [row, round] of t.entries()) sums[round - 1] += regret[row];
  expect(numbers(curves, 'regret_mean').every((mean, i) => Math.abs(mean - sums[i] / replicates) < 1e-9)).toBe(true);
});

describe('paged tables are the same bytes', async () => {
  const { out: whole } = await runStudy(long, { out: scratch(), workers: 1 });
  const expected = digests(whole);

  test('on more workers, and without a folder', async () => {
    const { out } = await runStudy(long, { out: scratch(), workers: 3 });
    expect(digests(out)).toEqual(expected);
    expect(readdirSync(join(out, 'checkpoint')).sort()).toEqual(['cells.records', 'manyarms.json', 'tallies.records']);
    const [saved, held] = [await readResults(out), await simulate(long)];
    const bytes = (table, name) => Buffer.from(numbers(table, name).slice().buffer);
    expect(bytes(held.curves, 'regret_sd').equals(bytes(saved.curves, 'regret_sd'))).toBe(true);
    expect(bytes(held.traces, 'reward').equals(bytes(saved.traces, 'reward'))).toBe(true);
  });

  test('from shards', async () => {
    const [out, folders] = [scratch(), [scratch(), scratch()]];
    for (const [index, out] of folders.entries()) await runStudy(long, { out, shard: `${index + 1}/2` });
    await mergeShards(folders, { out });
    expect(digests(out)).toEqual(expected);
  });

  test.each([
    ['cells', undefined],
    ['tallies', '1/2'],
  ])('after a page among the saved %s is damaged', async (name, shard) => {
    const { out } = await runStudy(long, { out: scratch(), shard });
    const path = join(out, `checkpoint/${name}.records`);
    const journal = new Journal(path);
    const [, place] = [...journal.scan()].find(([{ page }]) => page === 2);
    await journal.close();
    const bytes = readFileSync(path);
    bytes[place + 1000] ^= 1;
    writeFileSync(path, bytes);
    const messages = [];
    await runStudy(long, { out, overwrite: true, onMessage: (text) => messages.push(text) });
    expect(messages[0]).toContain('damaged');
    expect(digests(out)).toEqual(expected);
  });
});

test('memory does not hold a long trace, or long curves', async () => {
  const peak = async (flags: string) => {
    const out = scratch();
    await cli(['run', '--means=1,0', '--policy=greedy', '--workers=1', '--out', out, ...flags.split(' ')]);
    return JSON.parse(readFileSync(join(out, 'run.json'), 'utf8')).peakMemoryBytes;
  };
  // One copy of the trace's rows is 190 MB, and of the curves' 64 MB; holding them takes three copies or more.
  expect(await peak('--horizon=3e6 --replicates=1 --set=keep.traces=1')).toBeLessThan(350e6);
  expect(await peak('--horizon=1e6 --replicates=4 --set=record=all')).toBeLessThan(350e6);
});
