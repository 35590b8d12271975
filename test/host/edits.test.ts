import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { host } from '../../src/host/node/index.ts';
import { loadStudy } from '../../src/study/index.ts';
import { scratch } from '../support/cli.ts';

const [HASHED, EDITED] = ['ad,sales\na,1\nb,2\n', 'ad,sales\na,9\nb,2\n'];
const SPEC = {
  horizon: 10,
  replicates: 4,
  environment: { type: 'empirical', file: 'sales.csv', arm: 'ad', reward: 'sales' },
  policies: ['uniform'],
};
const REFUSAL = /sales\.csv changed while the study was being read/;
const { ofFile } = host.hashing;
const { open } = host.files;

afterEach(() => vi.restoreAllMocks());

test.for([
  ['edited', (path: string) => writeFileSync(path, EDITED)],
  ['emptied', (path: string) => writeFileSync(path, '')],
  ['removed', (path: string) => rmSync(path)],
] as const)('a data file that is %s once it has been hashed is refused', async ([, edit]) => {
  vi.spyOn(host.hashing, 'ofFile').mockImplementationOnce((path) => ofFile(path).finally(() => edit(path)));
  await expect(loadStudy(SPEC, { directory: scratch({ 'sales.csv': HASHED }) })).rejects.toThrow(REFUSAL);
});

test('so is one whose edit is undone once it has been read', async () => {
  const directory = scratch({ 'sales.csv': HASHED });
  utimesSync(join(directory, 'sales.csv'), 0, 0);
  vi.spyOn(host.files, 'open').mockImplementationOnce((path) => {
    writeFileSync(path, EDITED);
    vi.spyOn(host.hashing, 'ofFile').mockImplementationOnce(() => {
      writeFileSync(path, HASHED);
      return ofFile(path);
    });
    return open(path);
  });
  await expect(loadStudy(SPEC, { directory })).rejects.toThrow(REFUSAL);
});
