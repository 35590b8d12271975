import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { onBernoulli, onGaussian } from '../policies/catalogue.ts';
import { cli, root, scratch } from '../support/cli.ts';
import { findTool } from '../support/tools.ts';
import { digests, leaping } from './support.ts';

const secondNode = findTool('second Node');

const example = (name: string) => join(root, 'examples', name);
const means = [0.3, 0.45, 0.5];
const learners = ['ucb1', 'thompson'];

/** Each leans on powers, logarithms or other functions that JavaScript lets a runtime approximate. */
const STUDIES = {
  'formulas, log ranges and log records': {
    horizon: { from: 30, to: 700, points: 3, scale: 'log' },
    record: { points: 17, scale: 'log' },
    vars: { gap: { from: 1e-4, to: 0.7, points: 4, scale: 'log' } },
    environment: { type: 'gaussian', means: [0, '-gap^0.3'], sd: 'exp(gap) * log10(T) / log2(7)' },
    policies: [
      { type: 'epsilon-greedy', epsilon: ['10^-4', '10^-5', 'T^(-1/3)'] },
      { type: 'index', formula: 'mean + (log(t) / n)^0.4' },
    ],
  },
  leaps: leaping,
  contexts: {
    environment: [
      { type: 'linear', arms: 4, dimension: [2, 3] },
      { type: 'user-context', arms: 3, dimension: 2 },
    ],
    policies: ['linucb', 'linear-thompson', 'linear-epsilon-greedy'],
  },
  'logistic rewards': {
    environment: { type: 'logistic', arms: 3, dimension: 2 },
    policies: ['logistic-thompson', 'linucb'],
  },
  'inference and stopping': {
    horizon: 400,
    environment: { type: ['bernoulli', 'gaussian'], means },
    feedback: { batch: 20, delay: 7 },
    inference: { alpha: 0.05, calibrate: true },
    stopping: [null, { rule: ['test', 'posterior', 'sequence'], threshold: 0.9 }],
    policies: ['uniform', 'top-two'],
  },
  'Bernoulli policies': { environment: { type: 'bernoulli', means }, policies: onBernoulli.map(({ spec }) => spec) },
  'Gaussian policies': { environment: { type: 'gaussian', means }, policies: onGaussian.map(({ spec }) => spec) },
  'reward families': {
    environment: [
      { type: ['exponential', 'poisson', 'log-normal'], means },
      { type: 'beta', means, concentration: 3 },
      { type: 'uniform', means, width: 0.5 },
      { type: 'student-t', means, df: 3.5 },
    ],
    policies: ['ucb1'],
  },
  'changing means': {
    environment: { type: 'bernoulli', means, changes: [{ after: 50, means: [0.8, 0.45, 0.1] }] },
    policies: [
      'sliding-window-ucb',
      'sliding-window-kl-ucb',
      'discounted-ucb',
      'discounted-thompson',
      'exp3s',
      'cusum-ucb',
    ],
  },
  'a table of daily counts': {
    environment: {
      type: 'empirical',
      file: example('data/daily.csv'),
      arm: 'page',
      trials: 'visitors',
      successes: 'orders',
      period: [null, 'day'],
    },
    policies: learners,
  },
  'a replayed log': {
    environment: {
      type: 'replay',
      file: example('data/banners.csv'),
      arm: 'banner',
      reward: 'click',
      propensity: 'probability',
      features: ['device'],
    },
    policies: [...learners, 'linucb'],
  },
  'a TypeScript module': {
    environment: { type: 'gaussian', means },
    policies: [{ module: example('own/ucb-plus.ts') }, 'ucb1'],
  },
};

describe.skipIf(!secondNode)('two versions of Node', () => {
  const nodes = [process.execPath, secondNode];

  test('are of different major versions', () => {
    const [first, second] = nodes.map((node) => execFileSync(node, ['--version'], { encoding: 'utf8' }).split('.')[0]);
    expect(second).not.toBe(first);
  });

  test.each(Object.entries(STUDIES))('write the same bytes, and merge shards from both: %s', async (_, study) => {
    const cwd = scratch({
      'study.json': { horizon: 120, replicates: 300, keep: { traces: 2, replicates: true }, ...study },
    });
    async function succeed(node: string, ...args: string[]) {
      const { status, stderr } = await cli(args, { cwd, node });
      expect(status, stderr).toBe(0);
      expect(stderr).not.toMatch(/\(node:\d+\)/);
    }
    const run = (node: string, out: string, ...flags: string[]) =>
      succeed(node, 'run', 'study.json', '--workers', '1', '--out', out, ...flags);

    for (const [index, node] of nodes.entries()) {
      await run(node, `whole-${index}`);
      await run(node, `shard-${index}`, '--shard', `${index + 1}/2`);
      const { rounds } = JSON.parse(readFileSync(join(cwd, `shard-${index}/run.json`), 'utf8'));
      expect(rounds, 'rounds in the shard').toBeGreaterThan(0);
    }
    for (const [index, node] of nodes.entries())
      await succeed(node, 'merge', 'shard-0', 'shard-1', '--out', `merged-${index}`);

    const expected = digests(join(cwd, 'whole-0'));
    for (const out of ['whole-1', 'merged-0', 'merged-1']) expect(digests(join(cwd, out)), out).toEqual(expected);
  });
});
