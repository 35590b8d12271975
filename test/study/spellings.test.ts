import { join } from 'node:path';
import { expect, test } from 'vitest';
import { studyFromArguments } from '../../src/cli/study-flags.ts';
import { loadStudy } from '../../src/study/index.ts';
import { scratch } from '../support/cli.ts';

const TEXTS = ['1.10', '007', '1e3', '0x1F', '+1', '-0', '.5', '.inf', '.nan', 'True', 'false', '12345678901234567891'];
const specFile = (environment: string, policies: string, files = {}) =>
  join(
    scratch({ 's.yaml': `horizon: 1e2\nreplicates: 4\nenvironment: ${environment}\npolicies: ${policies}`, ...files }),
    's.yaml',
  );

async function load(argv) {
  const { spec, options } = await studyFromArguments(argv);
  return loadStudy(spec, options);
}

test.each(TEXTS)('%s stays as typed where text is expected, in a file and in flags', async (text) => {
  const spec = specFile(`{type: gaussian, means: [1.50, 0], names: [${text}, b]}`, `[{type: ucb, label: ${text}}]`);
  const flags = { horizon: '1e2', means: '1.50,0', set: `environment.names=${text},b`, policy: `ucb label=${text}` };
  for (const { cells } of [await load({ spec }), await load(flags)]) {
    expect(cells[0]).toMatchObject({
      policy: text,
      cell: { horizon: 100, environment: { parameters: { means: [1.5, 0], names: [text, 'b'] } } },
    });
  }
});

test('a spelling follows an alias and a merge, and goes when its value is replaced', async () => {
  const spec = specFile(
    '{type: gaussian, means: [&v 1.10, 0], label: *v}',
    '[{<<: {type: ucb, label: 2.0}, width: *v}]',
  );
  expect((await load({ spec })).cells[0]).toMatchObject({
    environment: '1.10',
    policy: '2.0',
    cell: { policy: { parameters: { width: 1.1 } } },
  });
  expect((await load({ spec, set: 'environment.label=1.1' })).cells[0].environment).toBe('1.1');
  expect((await load({ spec, policy: 'ucb label=2' })).cells[0].policy).toBe('2');
});

test('the names of columns stay as typed, in a sweep too', async () => {
  const files = { 'log.csv': 'ad,1.10,1.1\na,1,0\na,1,0\nb,0,1\nb,0,1\n' };
  const spec = specFile('{type: empirical, file: log.csv, arm: ad, reward: [1.10, 1.1]}', '[uniform]', files);
  expect((await load({ spec })).cells.map(({ coordinates }) => coordinates[0])).toEqual(['1.10', '1.1']);
});
