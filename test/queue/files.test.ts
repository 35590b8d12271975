import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fetchFile, holdsFile, MissingFile, sendFile } from '../../src/queue/files.ts';
import { findModule } from '../../src/queue/modules.ts';
import { hashModule } from '../../src/study/hash.ts';
import { scratch } from '../support/cli.ts';
import { expectLocalBytes, kill, serverProgram, startCluster } from './cluster.ts';

const CODE = {
  'own/coin.mjs': `import { ARMS } from './arms.mjs';
    export default { create: ({ random }) => ({ choose: () => random.below(ARMS) }) };`,
  'own/arms.mjs': 'export const ARMS = 2;',
};
const FILES = {
  ...CODE,
  'sales.csv': 'ad,sales\na,1\na,4\na,2\nb,3\nb,0\nb,9\n',
  'study.json': {
    horizon: 30,
    replicates: 200,
    environment: { type: 'empirical', file: 'sales.csv', arm: 'ad', reward: 'sales' },
    policies: [{ type: 'ucb' }, { module: './own/coin.mjs' }],
  },
};

test('a module is found only in an allowed folder, and only with its own imports', async () => {
  const home = scratch(CODE);
  const module = { path: '../elsewhere/coin.mjs', hash: await hashModule(join(home, 'own/coin.mjs')) };
  const edited = scratch({ ...CODE, 'own/arms.mjs': 'export const ARMS = 1;' });
  const linked = scratch();
  symlinkSync(join(home, 'own'), join(linked, 'own'));
  expect(await findModule(module, [edited, home])).toBe(join(home, 'own/coin.mjs'));
  await expect(findModule(module, [edited])).rejects.toThrow(/differs from its copy/);
  await expect(findModule(module, [linked])).rejects.toThrow(/in none of its allowed folders/);
  await expect(findModule({ ...module, path: join(home, 'own/coin.mjs') }, [])).rejects.toThrow(/--allow/);
});

describe.skipIf(!serverProgram)('on a server', () => {
  test("data reach a worker, and code runs only from the worker's allowed copy", async () => {
    const cluster = await startCluster();
    const cwd = scratch(FILES);
    const strict = await cluster.worker();
    const refused = await cluster.run(cwd).done;
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/own\/coin.mjs is not allowed.*worker/) });
    await kill(strict.child, 'SIGTERM');

    const worker = await cluster.worker('--allow', scratch(CODE));
    expect(await cluster.run(cwd).done).toMatchObject({ status: 0 });
    await expectLocalBytes(cwd);
    expect(await cluster.redis.keys('*:file:*')).toEqual([]);
    await kill(worker.child, 'SIGTERM');
    expect(readdirSync(worker.temporary).filter((name) => name.startsWith('manyarms'))).toEqual([]);
  });

  test('a file of several chunks is sent again when it is partly lost or damaged', async () => {
    const { redis } = await startCluster();
    const bytes = randomBytes(9e6);
    const file = { path: 'log.csv', hash: createHash('sha256').update(bytes).digest('hex') };
    const [source, copy] = [join(scratch({ 'log.csv': bytes }), 'log.csv'), join(scratch(), 'copy')];
    for (const spoil of [() => redis.del('key'), () => redis.hdel('key', '1'), () => redis.hset('key', '1', 'x')]) {
      await spoil();
      await expect(fetchFile(redis, 'key', file, copy)).rejects.toThrow(MissingFile);
      expect(await holdsFile(redis, 'key')).toBe(false);
      await sendFile(redis, 'key', file, source);
      expect(await holdsFile(redis, 'key')).toBe(true);
      await fetchFile(redis, 'key', file, copy);
      expect(readFileSync(copy).equals(bytes)).toBe(true);
    }
    writeFileSync(source, 'edited');
    await expect(sendFile(redis, 'other', file, source)).rejects.toThrow('log.csv changed while');
  });
});
