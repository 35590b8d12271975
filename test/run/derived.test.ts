import { appendFileSync, copyFileSync, existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { benchmark, exportResults, mergeShards, report, runStudy } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { twoAds } from './support.ts';

const first = { ...twoAds, horizon: 20, replicates: 20, policies: ['ucb'] };
const second = { ...first, seed: 2 };
const TABLES = ['arms', 'cells', 'comparisons', 'curves', 'summary'].map((name) => `${name}.arrow`);

/** The files of a folder beyond what a run writes. */
const extras = (out: string) =>
  readdirSync(out, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll('\\', '/'))
    .filter((name) => name.includes('.') && !name.startsWith('checkpoint') && ![...TABLES, 'run.json'].includes(name))
    .sort();

async function exported() {
  const { out } = await runStudy(first, { out: scratch() });
  await exportResults(out);
  await exportResults(out, { format: 'csv' });
  return out;
}

test("new tables take away all that was made from the old ones, and nothing of the user's", async () => {
  const [out, elsewhere] = [await exported(), scratch()];
  await benchmark(first, { out, repeats: 2, seconds: 0.001, workers: 1 });
  await exportResults(out, { format: 'csv', out: join(out, 'tables') });
  await exportResults(out, { format: 'csv', out: elsewhere });
  await report(out, { figures: join(out, 'figures') });
  appendFileSync(join(out, 'summary.csv'), 'checked\n');
  copyFileSync(join(out, 'arms.csv'), join(out, 'tables/copy.csv'));
  for (const name of ['figures/mine.svg', 'traces.csv']) writeFileSync(join(out, name), 'mine');

  const before = extras(out);
  await runStudy(first, { out, overwrite: true });
  expect(extras(out)).toEqual(before);

  const messages = [];
  await runStudy(second, { out, overwrite: true, onMessage: (text) => messages.push(text) });
  expect(extras(out)).toEqual(['figures/mine.svg', 'summary.csv', 'tables/copy.csv', 'traces.csv']);
  expect(messages).toEqual([expect.stringMatching(/^Removed /), expect.stringContaining('summary.csv, traces.csv.')]);
  expect(readdirSync(elsewhere)).toHaveLength(6);
});

test('so does a merge, a shard, and a run where the tables were deleted', async () => {
  const [merged, shard, emptied] = [await exported(), await exported(), await exported()];
  await runStudy(second, { out: shard, shard: '1/1', overwrite: true });
  await mergeShards([shard], { out: merged, overwrite: true });
  for (const name of [...TABLES, 'checkpoint']) rmSync(join(emptied, name), { recursive: true });
  await runStudy(second, { out: emptied });
  expect([merged, shard, emptied].flatMap(extras)).toEqual([]);
});

test.skipIf(process.platform === 'win32')('what a link leads out to is kept', async () => {
  const [out, paper] = [await exported(), scratch()];
  symlinkSync(paper, join(out, 'paper'));
  await exportResults(out, { out: join(out, 'paper') });
  await runStudy(second, { out, overwrite: true });
  expect(existsSync(join(paper, 'summary.parquet'))).toBe(true);
});
