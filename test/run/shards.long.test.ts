import { cpSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergeShards, readResults, runStudy } from '../../src/simulate.ts';
import { cli, scratch } from '../support/cli.ts';
import { digests, leaping, mixed, twoAds } from './support.ts';

async function runShards(spec, of: number) {
  const runs = [];
  for (let index = 1; index <= of; index++)
    runs.push(await runStudy(spec, { out: scratch(), shard: `${index}/${of}` }));
  return { folders: runs.map(({ out }) => out), rounds: runs.map(({ run }) => run.rounds) };
}

test.each([
  ['cells of many blocks', mixed, 3],
  ['leaps', leaping, 3],
  ['more shards than blocks', { ...twoAds, replicates: 10 }, 5],
  [
    'a wide grid',
    { ...twoAds, replicates: 50, policies: [{ type: 'ucb', width: { from: 1, to: 3, points: 101 } }] },
    2,
  ],
  ['precision', { ...twoAds, replicates: { precision: 0.02, max: 50_000 }, keep: { replicates: true } }, 2],
])('merged shards are the bytes of one run, for the same work: %s', async (_, spec, of) => {
  const [whole, { folders, rounds }] = [await runStudy(spec, { out: scratch() }), await runShards(spec, of)];
  const out = scratch();
  for (let again = 0; again < 2; again++) {
    await mergeShards(folders.reverse(), { out });
    expect(digests(out)).toEqual(digests(whole.out));
  }
  expect(rounds.reduce((a, b) => a + b)).toBe(whole.run.rounds);
});

test('a shard that is read as results points to merge', async () => {
  const [, second] = (await runShards(twoAds, 2)).folders;
  await expect(readResults(second)).rejects.toThrow('is shard 2/2 of a study; join the shards with manyarms merge');
});

test('merge refuses missing, doubled, foreign and damaged shards by name', async () => {
  const [a, b, c] = (await runShards(twoAds, 3)).folders;
  const [foreign] = (await runShards({ ...twoAds, seed: 9 }, 3)).folders;
  const [half] = (await runShards(twoAds, 2)).folders;
  const [copy, empty] = [scratch(), scratch()];
  cpSync(b, copy, { recursive: true });
  const merge = (...folders) => mergeShards(folders, { out: scratch() });

  await expect(merge(a, c)).rejects.toThrow('Missing shard 2/3');
  await expect(merge(a, b, copy, c)).rejects.toThrow(`Shard 2/3 is given twice: ${b} and ${copy}`);
  await expect(merge(foreign, b, c)).rejects.toThrow(`${foreign} is a shard of a different study`);
  await expect(merge(half, b, c)).rejects.toThrow(`${half} is one of 2 shards`);
  await expect(merge(a, b, empty)).rejects.toThrow(`${empty} is not a shard`);
  await expect(mergeShards([a, b, c], { out: a, overwrite: true })).rejects.toThrow('is one of the shards');
  await expect(runStudy(twoAds, { out: a, shard: '2/3' })).rejects.toThrow('holds shard 1/3');

  for (const name of ['cells', 'tallies']) truncateSync(join(b, `checkpoint/${name}.records`), 100);
  await expect(merge(a, b, c)).rejects.toThrow(`damaged or missing in ${b} (2/3)`);
  await runStudy(twoAds, { out: b, shard: '2/3' });
  expect(await merge(a, b, c)).toMatchObject({ cells: 3 });
});

test('the commands give each shard a folder of its own and merge them', async () => {
  const cwd = scratch({ 'ads.json': twoAds });
  for (const shard of ['1/2', '2/2'])
    expect((await cli(['run', 'ads.json', '--shard', shard], { cwd })).status).toBe(0);
  const merged = await cli(['merge', 'results/ads-shard-1-of-2', 'results/ads-shard-2-of-2', '--out', 'all'], { cwd });
  expect(merged.stdout).toBe((await cli(['run', 'ads.json'], { cwd })).stdout);
  expect(digests(join(cwd, 'all'))).toEqual(digests(join(cwd, 'results/ads')));
  expect(await cli(['run', 'ads.json', '--shard', '0/2'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('I/N'),
  });
});
