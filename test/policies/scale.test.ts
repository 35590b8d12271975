import { describe, expect, it } from 'vitest';
import { policies } from '../../src/policies/index.ts';
import { runCell, runCells } from '../support/cells.ts';

const scaled = policies
  .filter(({ type, parameters }) => parameters?.scale && !/^(lin|logistic)/.test(type))
  .map(({ type }) => type);
const BOUNDED_ONLY = ['phe', 'tsallis-inf', 'exp3s'];

const pulls = async (environment, policy) =>
  (await runCell({ horizon: 300, replicates: 20, environment, policies: [policy] })).arms.pulls_mean;

// Powers of two change no rounding, so each choice must be the same.
describe.each(scaled)('%s by default', (type) => {
  it('plays rewards in [0, 64] as it plays them in [0, 1]', async () => {
    const uniform = (top: number) => ({ type: 'uniform', lows: [0, top / 4], highs: [top / 2, top] });
    expect(await pulls(uniform(64), type)).toEqual(await pulls(uniform(1), { type, scale: 1 }));
  });

  it.skipIf(BOUNDED_ONLY.includes(type))('plays a standard deviation of 32 as it plays one of 1', async () => {
    const gaussian = (sd: number) => ({ type: 'gaussian', means: [2 * sd, 1.5 * sd], sd });
    expect(await pulls(gaussian(32), type)).toEqual(await pulls(gaussian(1), type));
  });
});

it.each([
  ['ucb1', { type: 'gaussian', means: [1, 0] }, 1],
  ['ucb1', { type: 'gaussian', means: [1, 0], sd: 0.1 }, 1],
  ['ucb1', { type: 'gaussian', means: [1, 0], sds: [2, 3] }, 3],
  ['ucb1', { type: 'exponential', means: [5, 4] }, 5],
  ['ucb1', { type: 'poisson', means: [100, 90] }, 10],
  ['moss', { type: 'bernoulli', means: [0.5, 0.4] }, 1],
  // Lattimore and Szepesvári's MOSS for unit variance has √(4 / n · ln⁺).
  ['moss', { type: 'gaussian', means: [1, 0] }, 2],
  ['linucb', { type: 'linear', arms: 3, dimension: 2, sd: 7 }, 7],
  ['linear-thompson', { type: 'linear', arms: 3, dimension: 2, sd: 7 }, 7],
])('%s on %j has a scale of %d', async (type, environment, scale) => {
  expect(await pulls(environment, type)).toEqual(await pulls(environment, { type, scale }));
  expect(await pulls(environment, type)).not.toEqual(await pulls(environment, { type, scale: 1.5 * scale }));
});

it('a given width or temperature is taken as it is', async () => {
  const environment = { type: 'gaussian', means: [60, 50], sd: 30 };
  for (const given of [
    { type: 'ucb', width: 2 },
    { type: 'softmax', temperature: 5 },
  ]) {
    expect(await pulls(environment, given)).toEqual(await pulls(environment, { ...given, scale: 1 }));
  }
});

it('on wide rewards no optimist is left near greedy, which loses about a third of 100,000', async () => {
  const environment = { type: 'gaussian', means: [60, 50], sd: 30 };
  const policies = ['ucb1', 'moss', 'moss-anytime', 'ocucb', 'ucb1-tuned'];
  for (const { regret } of await runCells({
    horizon: 10_000,
    replicates: 200,
    record: { at: [] },
    environment,
    policies,
  })) {
    // The Lai–Robbins rate is 2 · 30² / 10 · ln T, about 1,700.
    expect(regret.mean).toBeLessThan(3000);
  }
});

it('refuses a scale that leaves rewards outside the interval that a policy needs', () =>
  expect(pulls({ type: 'uniform', lows: [0, 0], highs: [4, 5] }, { type: 'phe', scale: 2 })).rejects.toThrow(
    /scale.*lie in \[0, 5\]/,
  ));
