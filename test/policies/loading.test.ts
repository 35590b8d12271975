import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { executeInMemory } from '../../src/run/in-memory.ts';
import { localExecutor } from '../../src/run/pool.ts';
import { simulate } from '../../src/simulate.ts';
import { hashModule } from '../../src/study/hash.ts';
import { loadStudy } from '../../src/study/index.ts';
import { cli, scratch } from '../support/cli.ts';

// Always playing arm i costs i a round, so the regret of 10 rounds is 10 i.
const studyOf = (...modules: string[]) => ({
  horizon: 10,
  replicates: 4,
  environment: { type: 'gaussian', means: [3, 2, 1, 0] },
  policies: modules.map((module) => ({ module })),
});
const always = (arm: string | number) => `{ warmup: 0, create: () => ({ choose: () => ${arm} }) }`;
const armsOf = ({ summary }) => Array.from(summary.getChild('regret_mean'), (regret: number) => regret / 10);
const play = async (directory: string, ...modules: string[]) =>
  armsOf(await simulate(studyOf(...modules), { directory, workers: 1 }));

describe('what runs is what was hashed', () => {
  const user = `import { arm } from './helper.mjs'; export default ${always('arm')};`;
  const files = { 'a.mjs': user, 'b.mjs': user, 'helper.mjs': 'export const arm = 1;' };

  test.each([
    ['a.mjs', `export default ${always(2)};`],
    ['helper.mjs', 'export const arm = 2;'],
  ])('when %s is edited before a worker has loaded it', async (name, edited) => {
    const directory = scratch(files);
    const study = await loadStudy(studyOf('a.mjs'), { directory });
    writeFileSync(join(directory, name), edited);
    const executor = localExecutor(1);
    expect(armsOf(await executeInMemory({ study, executor, started: 0 }))).toEqual([1]);
    await executor.close();
    expect(await play(directory, 'a.mjs')).toEqual([2]);
  });

  test('when a second module imports a helper that was edited after the first ran', async () => {
    const directory = scratch(files);
    expect(await play(directory, 'a.mjs')).toEqual([1]);
    writeFileSync(join(directory, 'helper.mjs'), 'export const arm = 3;');
    expect(await play(directory, 'b.mjs')).toEqual([3]);
  });
});

const FORMS = {
  'typed.ts': `import { definePolicy, type Policy } from 'manyarms/authoring';
    enum Arm { Best, Next }
    const arm: number = Arm.Next;
    export default definePolicy(${always('arm')});`,
  'plain.js': `import { definePolicy } from 'manyarms'; export default definePolicy(${always('awaited')});
    const awaited = await Promise.resolve(2);`,
  'common.js': `const { definePolicy } = require('manyarms/authoring');
    const arm = Number(require('fs').readFileSync(require('path').join(__dirname, 'lib/arm.txt')));
    module.exports = definePolicy(${always('arm')});`,
  'compiled.cts': `exports.default = ${always("require('dual') as number")};`,
  'reading.mts': `import { arm } from './lib/read.js'; export default ${always('arm')};`,
  'packages.js': `import dual from 'dual'; import { near } from './lib/near.js'; export default ${always('dual - near')};`,
};
const PROJECT = {
  ...FORMS,
  'lib/arm.txt': '3',
  'lib/read.ts': `#!/usr/bin/env node
    import { readFileSync } from 'node:fs';
    export const arm = Number(readFileSync(new URL('arm.txt', import.meta.url)));`,
  'lib/near.js': "export { default as near } from 'dual';",
  'lib/node_modules/dual/index.js': 'module.exports = 1;',
  'node_modules/dual/package.json': { exports: { module: './none.js', import: './a.mjs', require: './a.cjs' } },
  'node_modules/dual/a.mjs': 'export default 3;',
  'node_modules/dual/a.cjs': 'module.exports = 1;',
  'study.json': studyOf(...Object.keys(FORMS)),
};
const TYPES = [{}, { type: 'commonjs' }, { type: 'module' }];

test.each(TYPES)('ESM and CommonJS load, typed or not, in a project with %j', async (manifest) => {
  const cwd = scratch({ ...PROJECT, 'package.json': manifest });
  const { stdout, stderr } = await cli(['run', 'study.json', '--workers', '1', '--json'], { cwd });
  expect(stdout, stderr).not.toBe('');
  expect(stderr).not.toMatch(/warning/i);
  const rows = JSON.parse(stdout).sort((a, b) => a.cell - b.cell);
  expect(rows.map((row) => row.regret_mean / 10)).toEqual([1, 2, 3, 1, 3, 2]);
});

test("a hash depends neither on the project's folder nor on its type", async () => {
  const folders = TYPES.map((manifest) => scratch({ ...PROJECT, 'package.json': manifest }));
  for (const name of Object.keys(FORMS)) {
    const hashes = await Promise.all(folders.map((folder) => hashModule(join(folder, name))));
    expect(new Set(hashes).size, name).toBe(1);
  }
});

test("an alias of tsconfig.json is a local file, and so under the module's hash", async () => {
  const directory = scratch({
    'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./lib/*'] } } },
    'a.ts': `import { arm } from '@/helper'; export default ${always('arm')};`,
    'lib/helper.ts': 'export const arm = 1;',
  });
  expect(await play(directory, 'a.ts')).toEqual([1]);
  writeFileSync(join(directory, 'lib/helper.ts'), 'export const arm = 2;');
  expect(await play(directory, 'a.ts')).toEqual([2]);
});

test.each([
  ['a syntax error', '\n\nconst a: = 1;', /lib\/h\.ts:3:10: Unexpected "="/],
  ['a missing package', "\nimport 'not-installed';", /lib\/h\.ts:2:8: Could not resolve "not-installed"/],
  ['a missing export', "import { sqr } from 'manyarms/authoring';\nsqr();", /lib\/h\.ts:1:10: No matching export/],
  ['a throw', "type A = 1;\n\n\nthrow new Error('no key');", /cannot be loaded: lib\/h\.ts:4: no key/],
])('%s is refused with its line', async (_, code, message) => {
  const module = `import './lib/h.ts'; export default ${always(0)};`;
  const cwd = scratch({ 'a.js': module, 'lib/h.ts': code, 'study.json': studyOf('a.js') });
  expect(await cli(['run', 'study.json'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
