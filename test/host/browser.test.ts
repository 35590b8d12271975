import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { build } from 'esbuild';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { libraries } from '../../src/engine/libraries.ts';
import { host } from '../../src/host/node/index.ts';
import { simulate } from '../../src/simulate.ts';
import { root, scratch } from '../support/cli.ts';
import { findTool } from '../support/tools.ts';

const TABLES = ['summary', 'curves', 'arms', 'comparisons', 'cells', 'traces'];
const FILES = {
  'study.yaml': `
horizon: 30
replicates: 600
keep: { traces: 1 }
environment:
  - { type: gaussian, means: [6, 5] }
  - { type: empirical, file: sales.csv, arm: ad, reward: sales }
policies: [ucb, { type: epsilon-greedy, epsilon: 0.1 }, { module: ./wide.ts }, { module: ./plain.ts }]
`,
  'wrong.yaml': 'horizon: 30\nreplicates: 8\nenvironment: { type: gaussian, means: [1, 0] }\npolicies: [ubc]\n',
  'sales.csv': 'ad,sales\né,1\né,4\né,2\nb,3\nb,0\nb,9\n',
  'wide.ts': `import { definePolicy } from 'manyarms';
    export default definePolicy({ index: 'mean + 3 * sqrt(log(t) / n)' });`,
  'plain.ts': 'export default { create: ({ random }) => ({ choose: () => Number(random.normal() > 0.5) }) };',
};

/** For a browser, esbuild refuses any import of Node's own modules. */
const bundled = (entry: string) =>
  build({
    absWorkingDir: root,
    entryPoints: [`test/host/${entry}.ts`],
    alias: { '#host': './test/host/memory-host.ts' },
    platform: 'browser',
    format: 'iife',
    globalName: 'engine',
    bundle: true,
    write: false,
  }).then(({ outputFiles }) => outputFiles[0].text);

const scripts = Promise.all([bundled('page'), bundled('worker')]);

test('our part of a bundle for a browser uses no global of Node', async () => {
  const files = (await scripts).join('').split(/^ {2}\/\/ (?=\S+\.(?:[cm]?[jt]s|json)$)/m);
  const ours = files.filter((file) => file.startsWith('src/'));
  expect(ours.length).toBeGreaterThan(100);
  expect(ours.flatMap((file) => file.match(/.*(\bBuffer\b|\bprocess\.\w|\bsetImmediate\b).*/g) ?? [])).toEqual([]);
});

const executablePath = findTool('chromium');

describe.skipIf(!executablePath)('in Chromium', () => {
  const directory = scratch(FILES);
  const world = { files: {}, bundles: {}, workerScript: '' };
  let browser: Browser;
  let page: Page;

  beforeAll(async () => {
    for (const [name, text] of Object.entries(FILES)) {
      const location = join(directory, name);
      world.files[`/study/${name}`] = { text, hash: await host.hashing.ofFile(location) };
      if (name.endsWith('.ts')) world.bundles[`/study/${name}`] = await host.modules.bundle(location, libraries);
    }
    const [pageScript, workerScript] = await scripts;
    world.workerScript = workerScript;
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-background-networking'] });
    page = await browser.newPage();
    await page.addScriptTag({ content: pageScript });
  });
  afterAll(() => browser?.close());

  const inPage = (spec: string | object): Promise<number[][]> =>
    page.evaluate((args) => globalThis.engine.tablesOf(...args), [spec, world, TABLES]);
  const rowsOf = (table) => table.toArray().map((row) => row.toJSON());

  test.for([
    ['text', '/study/study.yaml'],
    ['an object', parse(FILES['study.yaml'])],
  ])('a spec as %s gives the numbers that Node gives', async ([, spec]) => {
    const expected = await simulate(join(directory, 'study.yaml'), { workers: 1 });
    const tables = (await inPage(spec)).map((bytes) => tableFromIPC(Uint8Array.from(bytes)));
    expect(tables[0].numRows).toBe(8);
    expect(tables.map(rowsOf)).toEqual(TABLES.map((name) => rowsOf(expected[name])));
  });

  test('a mistake is placed at its line', async () => {
    await expect(inPage('/study/wrong.yaml')).rejects.toThrow(/wrong\.yaml:4:12: .*ucb/);
  });
});
