import { join } from 'node:path';
import { expect, test } from 'vitest';
import { studyFromArguments } from '../../src/cli/study-flags.ts';
import { loadStudy } from '../../src/study/index.ts';
import { root } from '../support/cli.ts';

const twoAds = join(root, 'examples/two-ads.yaml');

async function load(argv) {
  const { spec, options } = await studyFromArguments(argv);
  return loadStudy(spec, options);
}

test('flags give the same study as its file', async () => {
  const policy = ['etc trials=5..40:5', 'ucb width=2'];
  const study = await load({
    horizon: '100',
    replicates: '5_000',
    means: '6,5',
    sd: '1',
    policy,
    set: 'keep.traces=100',
  });
  expect(study.spec).toEqual((await loadStudy(twoAds)).spec);
});

test('values are numbers, lists, formulas or YAML', async () => {
  const { spec } = await load({
    horizon: '1e2,200',
    environment: 'gaussian sd=0.5..1.5:0.5',
    means: '-1,0',
    policy: ['etc trials=max(1, T / 10) label=a tenth', '{ type: ucb, width: [1, 2] }'],
    set: ['inference.calibrate=true'],
  });
  expect(spec).toMatchObject({
    horizon: [100, 200],
    environment: { means: [-1, 0], sd: { from: 0.5, to: 1.5, step: 0.5 } },
    policies: [{ trials: 'max(1, T / 10)', label: 'a tenth' }, { width: [1, 2] }],
    inference: { calibrate: true },
  });
});

test("flags change single keys of a file, and their faults are not the file's", async () => {
  expect((await load({ spec: twoAds, sd: '2' })).spec.environment).toMatchObject({ means: [6, 5], sd: 2 });
  await expect(load({ spec: twoAds, horizon: '0' })).rejects.toThrow(/^horizon: must be/);
});

test('a thousands separator and values with spaces between them are named as such', async () => {
  await expect(load({ spec: twoAds, horizon: '10,000' })).rejects.toThrow('--horizon: a comma separates values');
  await expect(load({ spec: '5', means: '6' })).rejects.toThrow("separate a flag's values with commas");
});
