import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { builtWorker } from '../../src/host/built.ts';
import { simulate } from '../../src/simulate.ts';
import { scratch } from '../support/cli.ts';
import { twoAds } from './support.ts';

vi.mock('../../src/host/built.ts', { spy: true });

test.each([3, 4])('a run whose %d workers cannot start says why, and the next one starts afresh', async (workers) => {
  const broken = join(scratch(), 'worker.mjs');
  writeFileSync(broken, "throw new Error('half installed');");
  vi.mocked(builtWorker).mockReturnValueOnce(broken);
  const replicates = workers === 3 ? 100 : 10_000_000;
  await expect(simulate({ ...twoAds, replicates }, { workers })).rejects.toMatchObject({
    name: 'RunError',
    message: expect.stringContaining('half installed'),
  });
  expect((await simulate(twoAds, { workers })).summary.numRows).toBe(3);
});
