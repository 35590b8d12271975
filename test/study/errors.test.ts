import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/messages/errors.ts';
import { loadStudy } from '../../src/study/index.ts';
import { scratch } from '../support/cli.ts';

const STUDY = `horizon: 100
replicates: 10
environment: { type: bernoulli, means: [0.6, 0.5] }
policies:
  - { type: etc, trials: 5 }
`;

async function refusal(text: string | Uint8Array): Promise<string> {
  const folder = scratch({ 's.yaml': text });
  const error = await loadStudy(join(folder, 's.yaml')).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message.replaceAll(`${folder}/`, '');
}

test.each([
  ['trials', 'trails', 's.yaml:5:18: policies[1].trails: unknown key; did you mean "trials"?'],
  ['horizon', 'Horizon', 's.yaml:1:1: Horizon: unknown key; did you mean "horizon"?'],
  ['type: etc', 'tpye: etc', 'policies[1].tpye: unknown key; did you mean "type"?'],
  ['etc', 'thomson', 's.yaml:5:7: policies[1].type: unknown policy "thomson"; did you mean "thompson"?'],
  ['etc, trials', 'index, formula: mean + c / n, c', "policies[1].c: a formula's parameters go in a mapping"],
  ['policies', 'policy', 'policy: unknown key; did you mean "policies"?'],
  ['0.5]', '4.1%]', 'environment.means[2]: write 4.1% as a share: 0.041'],
  ['100', '10,000', 'horizon: "10,000": write numbers without commas, and lists in [ ]'],
  ['0.5]', '4]', /^s.yaml:3:\d+: environment.means.*\b4\b/],
  ['trials: 5', 'trials: [5, 51]', /^s.yaml:5:18: policies\[1\].trials: .*100.* \(where trials = 51\)$/],
  ['trials: 5', 'trials: T / 3', /trials: must be a whole number .* \(from "T \/ 3" where T = 100\); use round/],
  ['trials: 5', 'trials: max(1, 2)', 'put a formula that has commas in quotes'],
  ['trials: 5', 'trials:5', 'with a colon and a space'],
  ['trials: 5', 'trials: []', 'an empty list sweeps over nothing'],
  ['trials: 5', 'trials: { from: 5, to: 1 }', 'steps of 1 never lead from 5 to 1'],
  ['trials: 5', 'trials: { from: 1, to: 5, by: 2 }', 'trials.by: unknown key; known: from, to, step'],
  [', trials: 5', '', 's.yaml:5:5: policies[1]: needs the key "trials"'],
  ['type: etc, trials: 5', 'module: ./gone.ts', 's.yaml:5:7: policies[1].module: cannot read gone.ts: no such file'],
  ['100', '.inf', 'horizon: must be a whole number from 1 to 2e9, not Infinity'],
  ['100', '10 * K', 'horizon: cannot depend on K'],
  ['[0.6, 0.5]', '{ draw: uniform, arms: K }', 'cannot depend on K'],
  ['[0.6, 0.5]', '{ draw: unifrom, arms: 2 }', 'means.draw: unknown value "unifrom"; did you mean "uniform"?'],
  ['replicates: 10', 'replicates: [10, 20]', 's.yaml:2:1: replicates: takes one value'],
  ['replicates: 10', 'replicates: { max: 100 }', 'give one of precision and absolute'],
  [/$/, 'record: { evry: 2 }', 's.yaml:6:11: record.evry: unknown key; did you mean "every"?'],
  [/$/, 'vars: { a: b, b: a }', 'vars.a: depends on itself'],
  [/$/, 'vars: { trials: [1, 2] }', 'vars.trials: is swept, but no setting uses it'],
  [/$/, 'horizon: 5', 's.yaml:6:1: the key horizon is given twice'],
  ['0.5] }', '0.5 }', /^s.yaml:3:\d+: not valid YAML or JSON/],
  ['horizon: ', 'horizon:\u00a0', 'no-break space'],
  ['  - {', '\u00a0\u00a0- {', 'no-break space'],
  [/^/, '```yaml\n', "near '```yaml'"],
  [STUDY, '', 's.yaml:1:1: a study is a mapping'],
])('refuses %s written as %s', async (right, wrong, message) => {
  expect(await refusal(STUDY.replace(right, wrong))).toMatch(message);
});

test('refuses what is past the limits without making it', async () => {
  const million = '{ from: 1, to: 1e6 }';
  expect(await refusal(`${STUDY.replace('100', million)}seed: ${million}`)).toMatch('1,000,000,000,000 cells');
  expect(await refusal(STUDY.replace('trials: 5', 'trials: { from: 1, to: T^6 }'))).toMatch(/trials: .* cells/);
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  expect(await refusal(`a0: &a0 [1]\n${levels.join('\n')}`)).toMatch('aliases repeat');
  expect(await refusal(`vars: ${'['.repeat(20_000)}${']'.repeat(20_000)}`)).toMatch('levels of nesting');
  expect(await refusal('vars: &a [*a]')).toMatch('levels of nesting');
  expect(await refusal(`# ${'x'.repeat(2 ** 23)}`)).toMatch('at most 8 MB');
});

test('reads a byte-order mark and any line ending, and names any other encoding', async () => {
  const study = await loadStudy(
    join(scratch({ 'my.study.yml': `\ufeff${STUDY.replaceAll('\n', '\r')}` }), 'my.study.yml'),
  );
  expect(study.name).toBe('my.study');
  expect(await refusal(Buffer.from(`\ufeff${STUDY}`, 'utf16le'))).toMatch('not UTF-8');
});

test('any value at any key gives a study or an input error', async () => {
  const spec = {
    horizon: 100,
    replicates: 10,
    environment: { type: 'gaussian', means: [1, 0] },
    policies: [{ type: 'ucb' }],
  };
  const keys = `horizon replicates seed vars vars.x record keep feedback feedback.delay inference stopping environment
    environment.means environment.means.1 environment.changes policies policies.1 policies.1.type policies.1.width`;
  const word = fc.constantFrom(
    'from',
    'to',
    'points',
    'draw',
    'arms',
    'type',
    'ucb',
    'at',
    'T',
    'K',
    'constructor',
    '',
  );
  const value = fc.anything({
    key: word,
    values: [word, fc.integer({ min: -1, max: 4 }), fc.constantFrom(null, true, 0.5, NaN)],
    maxKeys: 3,
  });
  const isHandled = async (key, given) => {
    await loadStudy(spec, { overrides: { [key]: given } }).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...keys.split(/\s+/)), value, isHandled), {
    seed: 1,
    numRuns: 2000,
  });
});
