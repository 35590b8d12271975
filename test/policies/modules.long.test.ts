import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectAgreement } from '../reference/agreement.ts';
import { byIndex } from '../reference/choice.ts';
import { gaussian } from '../reference/environments.ts';
import { thompsonGaussian } from '../reference/policies/bayesian.ts';
import { simulateReference } from '../reference/simulate.ts';
import { cli, root, scratch } from '../support/cli.ts';

const MEANS = [0.2, 0.3, 0.4, 0.5, 0.6];
const environment = { type: 'gaussian', means: MEANS, sd: 0.5 };
const example = (name: string) => join(root, 'examples/own', name);
const regretOf = (row) => ({ mean: row.regret_mean, se: row.regret_se });

async function run(spec: string | object, files = {}, flags = ['--workers', '1']) {
  const cwd = scratch(typeof spec === 'string' ? files : { ...files, 'study.json': spec });
  const path = typeof spec === 'string' ? spec : 'study.json';
  const outcome = await cli(['run', path, '--out', 'out', '--json', ...flags], { cwd });
  const bytes = () => readFileSync(join(cwd, 'out/curves.arrow'));
  return { ...outcome, bytes, rows: outcome.status === 0 ? JSON.parse(outcome.stdout) : [] };
}

const reference = (policy, design = { horizon: 1000, replicates: 200 }) =>
  simulateReference({ ...design, environment: gaussian(MEANS, 0.5), policy }).regret;

describe('the examples of the guide', () => {
  it('a formula', async () => {
    const { rows } = await run(example('formula.yaml'));
    const plain = byIndex((arm, { m, n, t }) => m[arm] + Math.sqrt(Math.log(t) / n[arm]));
    expectAgreement(regretOf(rows.find(({ policy, c }) => policy === 'my ucb' && c === 1)), reference(plain));
  });

  it('a vector module', async () => {
    const { rows } = await run(example('vector.yaml'));
    const plain = byIndex((arm, { m, n, t }) => m[arm] + Math.sqrt(Math.log(t / n[arm]) / n[arm]));
    expectAgreement(regretOf(rows.find(({ c }) => c === 1)), reference(plain));
  });

  it('a plain module', async () => {
    const { rows } = await run(example('plain.yaml'));
    expectAgreement(regretOf(rows.find(({ spread }) => spread === 1)), reference(thompsonGaussian({ sd: 1 })));
  });

  it('an environment', async () => {
    const { rows } = await run(example('environment.yaml'));
    for (const row of rows.filter(({ policy }) => policy === 'uniform')) {
      const means = [2, 5, 10, 20].map((price) => price * Math.exp(-price / row.budget));
      const earned = (1000 * means.reduce((a, b) => a + b)) / 4;
      expectAgreement(regretOf(row), 1000 * Math.max(...means) - earned);
      expectAgreement({ mean: row.reward_mean, se: row.reward_sd / Math.sqrt(row.replicates) }, earned);
    }
    expect(rows).toHaveLength(6);
  });
});

it('runs the modules printed in the guide, from a project that has the package installed', async () => {
  const guide = readFileSync(join(root, 'docs/own-policies.md'), 'utf8');
  const [plain, vector, world] = [...guide.matchAll(/```ts\n(.*?)```/gs)].map((match) => match[1]);
  const study = {
    horizon: 3,
    replicates: 4000,
    environment: { module: './world.js', parameters: { prize: 20 } },
    policies: [{ module: './plain.ts' }, { module: './vector.ts', parameters: { c: 0 } }],
  };
  const cwd = scratch({
    'study.json': study,
    'plain.ts': plain,
    'vector.ts': vector,
    'world.js': world,
    'package.json': { type: 'module' },
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/manyarms'));
  const { stdout, stderr } = await cli(['run', 'study.json', '--workers', '1', '--json'], { cwd });
  expect(stdout, stderr).not.toBe('');
  const [stay, greedy] = JSON.parse(stdout).sort((a, b) => a.cell - b.cell);
  // The safe arm costs 1 a round and is never left; the risky one is kept only after a win, one time in ten.
  expectAgreement(regretOf(stay), 0.5 * 3 + 0.5 * (0.9 + 0.99));
  expectAgreement(regretOf(greedy), 1 + 0.9);
});

describe("users' modules", () => {
  const design = { horizon: 60, replicates: 3000, feedback: { batch: 5, delay: 3 } };

  it('learn under batches and delays, and give the same bytes for any number of workers', async () => {
    const policies = [{ module: example('noisy-leader.ts'), parameters: { spread: [0.5, 1] } }];
    const one = await run({ ...design, environment, policies });
    const three = await run({ ...design, environment, policies }, {}, ['--workers', '3']);
    expect(three.bytes().equals(one.bytes())).toBe(true);
    expectAgreement(
      regretOf(one.rows.find(({ spread }) => spread === 0.5)),
      reference(thompsonGaussian({ sd: 0.5 }), design),
    );
  });

  const plainWith = (choice: string) => `export default { create: () => ({ choose({ round }) { ${choice} } }) };`;
  it.each([
    ['throws', plainWith('if (round === 9) throw new Error("out of ideas"); return 0;'), 'out of ideas'],
    ['returns nothing', plainWith('if (round < 9) return 0;'), 'undefined'],
    ['returns an arm too many', plainWith('return round < 9 ? 0 : 5;'), 'from 0 to 4'],
    [
      'traces an arm too many',
      'export default { trace: () => ({ choose: ({ round }) => round.sub(4) }) };',
      'from 0 to 4',
    ],
  ])('stop the run, naming the cell and the round, when one %s', async (_, code, cause) => {
    const policies = [{ type: 'ucb' }, { module: './mine.js' }];
    const { status, stderr } = await run({ horizon: 20, replicates: 8, environment, policies }, { 'mine.js': code });
    expect(status).toBe(1);
    for (const part of [/Cell 2\b/, /round 9\b/, cause]) expect(stderr).toMatch(part);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

describe('formulas', () => {
  const withFormula = (formula: string) =>
    run({ horizon: 20, replicates: 8, environment, policies: [{ type: 'index', formula }] });

  it('stop the run at a NaN, naming the cell and the round', async () => {
    const { status, stderr } = await withFormula('mean + sqrt(7 - t)');
    expect(status).toBe(1);
    for (const part of [/Cell 1\b/, /round 9\b/, 'NaN']) expect(stderr).toMatch(part);
  });

  it('point at the character of a mistake', async () => {
    const { status, stderr } = await withFormula('mean + sqrt(varaince / n)');
    expect(status).toBe(2);
    expect(stderr).toMatch(/did you mean "variance"/);
    expect(stderr).toMatch(/character 13\b/);
  });
});
