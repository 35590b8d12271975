import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { benchmark, readResults, simulate } from '../../src/index.ts';
import { root, scratch } from '../support/cli.ts';

const small = { horizon: 20, replicates: 1, environment: { type: 'gaussian', means: [1, 0] }, policies: ['ucb'] };

test('an unknown number is NaN in an array, and null by row and in the file', async () => {
  const spec = { ...small, policies: [{ type: 'etc', trials: [2, 3] }, 'ucb'] };
  const out = scratch();
  for (const { summary } of [await simulate(spec), await simulate(spec, { out })]) {
    expect([...summary.getChild('trials').toArray()]).toEqual([2, 3, NaN]);
    expect([...summary.getChild('regret_sd').toArray()]).toEqual([NaN, NaN, NaN]);
    expect(summary.get(2).toJSON()).toMatchObject({ policy: 'ucb', trials: null, regret_sd: null });
    expect(summary.getChild('cell').toArray()).toBeInstanceOf(Int32Array);
  }
  const stored = tableFromIPC(readFileSync(join(out, 'summary.arrow'))).getChild('trials');
  expect([String(stored.type), ...stored]).toEqual(['Int32', 2, 3, null]);
});

test('so it is in results stored by a release', async () => {
  const { summary } = await readResults(join(root, 'test/results/format-1'));
  const columns = summary.schema.names.map((name) => summary.getChild(name));
  const numeric = columns.filter((column) => column.nullCount > 0 && ArrayBuffer.isView(column.toArray()));
  expect(numeric.length).toBeGreaterThan(0);
  for (const column of numeric) expect([...column.toArray()]).toEqual([...column].map((value) => value ?? NaN));
});

test('no two columns of a table differ only in the case of their letters', async () => {
  const names = ['Arm', 'swept_arm', 'Horizon', 'Policy', 'REGRET_MEAN', 'workers'];
  const vars = Object.fromEntries(names.map((name) => [name, [1]]));
  const spec = { ...small, vars, policies: [{ type: 'ucb', width: names.join(' + ') }] };
  const results = await simulate(spec);
  expect(results.axes.map(({ name }) => name)).toEqual([
    'swept_Arm_',
    'swept_arm',
    'vars_Horizon',
    'vars_Policy',
    'swept_REGRET_MEAN',
    'workers',
  ]);
  const throughput = await benchmark(spec, { repeats: 2, seconds: 0.001, workers: 1 });
  expect(throughput.schema.names).toEqual(expect.arrayContaining(['swept_workers', 'workers']));
  for (const { schema } of [results.summary, results.arms, results.curves, throughput]) {
    expect(new Set(schema.names.map((name) => name.toLowerCase())).size).toBe(schema.names.length);
  }
});
