import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { decompressHadoopLz4 } from '../../src/data/lz4.ts';
import { fileOf, fixture, meansOf } from '../data/files.ts';
import { cliPath, scratch } from '../support/cli.ts';

// pyarrow wrote a column in each codec. All hold 0, 1, 2, 3 again and again, for arms a and b in turn.
const CODECS = ['snappy', 'gzip', 'brotli', 'zstd', 'lz4'];

test.for(CODECS)('Parquet in %s is read', async (reward) => {
  expect(await meansOf({ file: fileOf(fixture('codecs.parquet')), arm: 'ad', reward })).toEqual({ a: 1, b: 2 });
});

test("Parquet's older LZ4 is read with and without Hadoop's sizes", () => {
  // By the LZ4 block format: one literal 7, a match of 4 + 3 bytes at distance 1, and then one literal 9.
  const block = [0x13, 7, 1, 0, 0x10, 9];
  const plain = [7, 7, 7, 7, 7, 7, 7, 7, 9];
  const framed = [0, 0, 0, 9, 0, 0, 0, 6, ...block];
  expect([...decompressHadoopLz4(Uint8Array.from(block), 9)]).toEqual(plain);
  expect([...decompressHadoopLz4(Uint8Array.from([...framed, ...framed]), 18)]).toEqual([...plain, ...plain]);
});

test.skipIf(process.platform !== 'linux')('compressed files are read under ulimit -v', () => {
  const environment = [
    ...CODECS.map((reward) => ({ type: 'empirical', label: reward, file: 'a.parquet', arm: 'ad', reward })),
    { type: 'empirical', file: 'b.arrow', arm: 1, reward: 2 },
  ];
  const cwd = scratch({
    'study.json': { horizon: 10, replicates: 8, environment, policies: ['uniform'] },
    'a.parquet': fixture('codecs.parquet'),
    'b.arrow': fixture('zstd.arrow'),
  });
  const script = `ulimit -v ${4 * 2 ** 20} && exec "$@"`;
  const command = [process.execPath, cliPath, 'run', 'study.json', '--workers', '1'];
  const { status, stderr } = spawnSync('sh', ['-c', script, 'sh', ...command], { cwd, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
});
