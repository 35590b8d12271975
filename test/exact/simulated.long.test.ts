import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exactEtc, exactStudy, simulate } from '../../src/index.ts';
import { cli, root } from '../support/cli.ts';

test.each([
  { type: 'gaussian', means: [6, 5] },
  { type: 'gaussian', means: [0.2, 1, 0.7, 1], sds: [2, 1, 0.5, 3] },
  { type: 'bernoulli', means: [0.1, 0.3, 0.2] },
])("ETC's simulated curve is the exact one at every round: %j", async (environment) => {
  const policies = [{ type: 'etc', trials: [1, 7], order: ['block', 'cycle'] }];
  const { curves } = await simulate({ horizon: 100, replicates: 40_000, environment, policies }, { workers: 1 });
  expect(curves.numRows).toBe(400);
  for (const { trials, order, t, regret_mean, regret_se } of curves) {
    const exact = exactEtc({ ...environment, horizon: 100, order }).byRound(trials)(t);
    expect(Math.abs(regret_mean - exact)).toBeLessThan(4 * regret_se + 1e-9);
  }
});

test('the example of regret against the gap matches the exact values', async () => {
  const path = join(root, 'examples/etc-gap.yaml');
  const cases = await exactStudy(path);
  const { summary } = await simulate(path, { workers: 1, overrides: { replicates: 4000 } });
  expect([cases.length, summary.numRows]).toEqual([100, 100]);
  for (const { cell, gap, regret_mean } of summary) {
    const { coordinates, regrets } = cases[cell - 1];
    expect(coordinates).toEqual({ gap });
    // Regret takes two values, so its standard error is known, even where no replicate happens to commit wrongly.
    const [{ trials, regret, commitment }] = regrets;
    const se = Math.sqrt((commitment * (gap * (1000 - 2 * trials) - commitment)) / 4000);
    expect(Math.abs(regret_mean - regret)).toBeLessThan(4 * se);
  }
});

test('the command gives a table, JSON and curves', async () => {
  const exact = async (...more) => (await cli(['exact', '--means', '6,5', '--horizon', '100', ...more])).stdout;
  // ℓ + (100 − 2ℓ) Φ(−√(ℓ/2)) at ℓ = 7.
  expect(await exact()).toMatch(/^ +7 +9\.6389 +7\.0000 +2\.6389 .* best$/m);
  const [{ regrets, best }] = JSON.parse(await exact('--trials', '5..15:5', '--json'));
  expect([regrets.map(({ trials }) => trials), best.trials]).toEqual([[5, 10, 15], 7]);
  const lines = (await exact('--trials', '7', '--order', 'cycle', '--curve')).trimEnd().split('\n');
  expect([lines.length, ...lines.slice(0, 3)]).toEqual([101, 'case,trials,t,regret', '1,7,1,0', '1,7,2,1']);
});

test.each([
  [{ feedback: { delay: 3 } }, 'without batches or delays'],
  [{ policies: [{ type: 'etc', trials: 5, warmup: 1 }] }, 'without warmup'],
  [{ environment: { type: 'gaussian', means: { draw: 'normal', arms: 2 } } }, 'fixed means'],
  [{ environment: { type: 'gaussian', means: [1, 0], changes: [{ after: 5, means: [0, 1] }] } }, 'fixed means'],
])('gives no answer for %j', async (overrides, message) => {
  await expect(exactStudy(join(root, 'examples/two-ads.yaml'), { overrides })).rejects.toThrow(message);
});
