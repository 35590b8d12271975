import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadStudy } from '../../src/study/index.ts';
import { scratch } from '../support/cli.ts';

const base = { horizon: 100, replicates: 10, environment: { type: 'gaussian', means: [6, 5] }, policies: ['ucb'] };
const load = (changes, options?) => loadStudy({ ...base, ...changes }, options);
const columns = ({ axes, cells }) =>
  Object.fromEntries(axes.map(({ name }, index) => [name, cells.map((cell) => cell.coordinates[index])]));
const widths = async (width) => columns(await load({ policies: [{ type: 'ucb', width }] })).width;

test('fills defaults, and gives each swept key a typed column that is null where it does not apply', async () => {
  const study = await load({
    policies: [
      { type: 'etc', trials: { from: 5, to: 15, step: 5 } },
      { type: 'ucb', width: [1, 3], label: 'optimist' },
      'ucb',
    ],
  });
  expect(study.cells.map(({ policy }) => policy)).toEqual(['etc', 'etc', 'etc', 'optimist', 'optimist', 'ucb']);
  expect(columns(study)).toEqual({ trials: [5, 10, 15, null, null, null], width: [null, null, null, 1, 3, 2] });
  expect(study.axes.map(({ type, scope }) => `${type} ${scope}`)).toEqual(['integer policy', 'number policy']);
  expect(study.cells[5].cell).toMatchObject({
    seed: 1,
    environment: { type: 'gaussian', parameters: { means: [6, 5] } },
    policy: { type: 'ucb', parameters: {}, options: {} },
    feedback: { batch: 1, delay: 0 },
    record: 'default',
    keep: { traces: 0, replicates: false },
  });
});

test.each([
  [{ from: 0.1, to: 0.4, step: 0.1 }, [0.1, 0.2, 0.3, 0.4]],
  [{ from: 3, to: 0.5, step: -1 }, [3, 2, 1]],
  [{ from: 1, to: 3 }, [1, 2, 3]],
  [{ from: 0, to: 0.3, points: 4 }, [0, 0.1, 0.2, 0.3]],
  [{ from: 0.001, to: 10, points: 5, scale: 'log' }, [0.001, 0.01, 0.1, 1, 10]],
  [{ from: 'K', to: 'T / 25' }, [2, 3, 4]],
  [
    [0.5, '1_000', { from: 1, to: 2 }],
    [0.5, 1000, 1, 2],
  ],
])('the sweep %j is %j', async (width, values) => expect(await widths(width)).toEqual(values));

test('decimal steps give the numbers that one would type, the last included', async () => {
  const count = fc.integer({ min: 1, max: 60 });
  const matches = async (first, step, length, exponent) => {
    const typed = Array.from({ length }, (_, index) => Number(`${first + index * step}e${exponent}`));
    expect(await widths({ from: typed[0], to: typed.at(-1), step: Number(`${step}e${exponent}`) })).toEqual(typed);
  };
  await fc.assert(fc.asyncProperty(count, count, count, fc.integer({ min: -12, max: 3 }), matches), { seed: 1 });
});

test('ranges of whole numbers are rounded, without repeats', async () => {
  const study = await load({ policies: [{ type: 'etc', trials: { from: 1, to: 4, points: 9, scale: 'log' } }] });
  expect(columns(study).trials).toEqual([1, 2, 3, 4]);
});

test('a key that takes a list sweeps as a list of lists, or by item', async () => {
  const withMeans = async (means) => columns(await load({ environment: { type: 'gaussian', means } }));
  expect(
    await withMeans([
      [6, 5],
      [6, 4, 3],
    ]),
  ).toEqual({ means: ['[6,5]', '[6,4,3]'] });
  expect(await withMeans([6, [5, 4]])).toEqual({ means_2: [5, 4] });
  expect(await withMeans({ draw: ['uniform', 'normal'], arms: [2, 3] })).toEqual({
    draw: ['uniform', 'uniform', 'normal', 'normal'],
    arms: [2, 3, 2, 3],
  });
});

test('vars move settings together, and repeat only the entries that use them', async () => {
  const study = await load({
    vars: { half: 'gap / 2', gap: [1, 2], c: [0.5, 4] },
    environment: { type: 'gaussian', means: [0, '-gap', -9], sd: 'K / 2' },
    policies: [
      { type: 'ucb', width: 'c * half' },
      { type: 'etc', trials: 'floor(T / K)' },
    ],
  });
  expect(columns(study)).toEqual({ gap: [1, 1, 1, 2, 2, 2], c: [0.5, 4, null, 0.5, 4, null] });
  expect(study.axes.map(({ scope }) => scope)).toEqual(['setting', 'policy']);
  const parameters = study.cells.map(({ cell }) => cell.policy.parameters);
  expect(parameters.map(({ width, trials }) => width ?? trials)).toEqual([0.25, 2, 33, 0.5, 4, 33]);
  expect(study.cells[5].cell.environment.parameters).toMatchObject({ means: [0, -2, -9], sd: 1.5 });
});

test('colliding names are qualified', async () => {
  const study = await load({
    vars: { cell: [1], batch: [2] },
    environment: { type: 'gaussian', means: ['cell', 'batch'], sd: [1] },
    policies: [{ type: 'thompson', sd: [1] }],
    feedback: { batch: [1] },
  });
  expect(Object.keys(columns(study))).toEqual(['vars_cell', 'batch', 'environment_sd', 'feedback_batch', 'policy_sd']);
});

test('labels are distinct', async () => {
  const study = await load({
    environment: [base.environment, { type: 'gaussian', means: [1, 2] }],
    policies: [{ type: 'ucb', width: 1 }, 'ucb', 'ucb', { type: ['ucb1', 'moss'] }],
  });
  expect(study.cells.slice(0, 5).map(({ policy }) => policy)).toEqual(['ucb width=1', 'ucb', 'ucb #2', 'ucb1', 'moss']);
  expect(study.cells[5].environment).toBe('gaussian means=[1,2]');
});

test('data environments are labelled by their files, and never by an absolute path', async () => {
  const log = 'ad,click\na,0\na,1\nb,1\nb,0\n';
  const directory = scratch({ 'a/log.csv': log, 'b/log.csv': log, 'b/other.csv': log.replace('ad', 'page') });
  const labels = async (...sources) => {
    const environment = sources.map(([file, arm]) => ({
      type: 'empirical',
      file: join(directory, file),
      arm,
      reward: 'click',
    }));
    return (await load({ environment }, { directory })).cells.map((cell) => cell.environment);
  };
  expect(await labels(['a/log.csv', 'ad'], ['b/other.csv', 'page'])).toEqual([
    'empirical log.csv',
    'empirical other.csv',
  ]);
  expect(await labels(['a/log.csv', 'ad'], ['b/log.csv', 'ad'])).toEqual([
    'empirical file=a/log.csv',
    'empirical file=b/log.csv',
  ]);
});

test("a policy's own stopping rule replaces the study's", async () => {
  const study = await load({
    stopping: { rule: 'test', threshold: [0.9, 0.99] },
    policies: [
      'uniform',
      { type: 'ucb', stopping: { rule: 'test', threshold: 0.8 } },
      { type: 'ucb1', stopping: null },
    ],
  });
  expect(study.cells.map(({ cell }) => cell.policy.options.stopping?.threshold)).toEqual([0.9, 0.99, 0.8, undefined]);
  expect(columns(study)).toEqual({ threshold: [0.9, 0.99, 0.8, null] });
});

test('the stored spec gives the same study again', async () => {
  const study = await load({
    horizon: [100, '2_000'],
    replicates: { precision: 0.01 },
    vars: { gap: { from: 1, to: 2 }, tenth: 'T / 10' },
    environment: [
      { type: 'gaussian', means: [0, '-gap'] },
      { type: 'gaussian', means: { draw: 'normal', arms: 3 } },
    ],
    policies: [{ type: 'etc', trials: 'tenth' }, { type: 'ucb', width: 1, stopping: null }, 'ucb'],
    stopping: [null, { rule: 'test' }],
    feedback: { delay: [0, { draw: 'geometric', mean: 2 }] },
    record: { every: 'tenth' },
  });
  expect(study.replicates).toEqual({ precision: 0.01, max: 1e7 });
  expect(JSON.stringify(await loadStudy(JSON.parse(JSON.stringify(study.spec))))).toBe(JSON.stringify(study));
});

test('cells share the parts that they have in common', async () => {
  const { cells } = await load({
    seed: { from: 1, to: 100 },
    policies: [{ type: 'ucb', width: { from: 1, to: 100 } }],
  });
  const distinct = (key) => new Set(cells.map(({ cell }) => cell[key])).size;
  expect([cells.length, distinct('environment'), distinct('policy'), distinct('feedback')]).toEqual([
    10_000, 1, 100, 1,
  ]);
});

test('overrides replace single keys', async () => {
  const overrides = { 'environment.sd': 3, 'feedback.batch': 2, 'policies.1': 'moss' };
  expect((await load({}, { overrides })).cells[0].cell).toMatchObject({
    environment: { parameters: { means: [6, 5], sd: 3 } },
    feedback: { batch: 2 },
    policy: { type: 'moss' },
  });
  expect(base.policies).toEqual(['ucb']);
});

test("a module's hash covers what it imports, and not where it is", async () => {
  const { hashModule } = await import('../../src/study/hash.ts');
  const files = {
    'policy.ts': "import 'manyarms'; import { c } from './lib/c.ts'; export default c;",
    'lib/c.ts': "import data from '../c.json' with { type: 'json' }; export const c = data.c;",
    'c.json': { c: 1 },
  };
  const hash = (changes) => hashModule(join(scratch({ ...files, ...changes }), 'policy.ts'));
  expect(await hash({ 'unrelated.ts': '1' })).toBe(await hash({}));
  expect(await hash({ 'c.json': { c: 2 } })).not.toBe(await hash({}));
  await expect(hash({ 'lib/c.ts': 'export const = 1' })).rejects.toThrow('lib/c.ts:1:14: ');
});

test("a module's parameters are checked and swept like a built-in policy's", async () => {
  const directory = scratch({
    'mine.mjs': `export default {
      parameters: { width: { kind: 'number', doc: 'A bonus', default: 'sqrt(T)' } },
      create: () => ({ choose: () => 0, update() {} }),
    };`,
  });
  const module = join(directory, 'mine.mjs');
  const study = await load({ policies: [{ module }, { module, parameters: { width: [1, 3] } }, 'ucb'] }, { directory });
  expect(columns(study)).toEqual({ width: [10, 1, 3, 2] });
  expect(study.cells.map(({ policy }) => policy)).toEqual(['mine', 'mine width=[1,3]', 'mine width=[1,3]', 'ucb']);
  expect(Object.keys(study.files)).toEqual(['mine.mjs']);
  expect(JSON.stringify([study.spec, study.cells])).not.toContain(directory);
  await expect(load({ policies: [{ module, parameters: { widht: 1 } }] })).rejects.toThrow('did you mean "width"?');
});
