import { describe, expect, it } from 'vitest';
import { changingPolicies } from '../../src/policies/changing/index.ts';
import { contextualPolicies } from '../../src/policies/contextual/index.ts';
import { policies } from '../../src/policies/index.ts';
import topTwo from '../../src/policies/top-two.ts';
import { expectAgreement } from '../reference/agreement.ts';
import { enumerateRegret } from '../reference/enumerate.ts';
import * as worlds from '../reference/environments.ts';
import { range, simulateReference } from '../reference/simulate.ts';
import { runCell } from '../support/cells.ts';
import { countBased, onBernoulli, onGaussian, SD } from './catalogue.ts';

/** The engine keeps more than 24 arms in trees. */
const DESIGNS = [
  { title: 'three arms', means: [0.3, 0.7, 0.5], horizon: 80, replicates: 500 },
  {
    title: 'batches and delays',
    means: [0.3, 0.7, 0.5],
    horizon: 80,
    replicates: 500,
    feedback: { batch: 7, delay: 5 },
  },
  { title: 'many arms', means: range(26).map((arm) => (((arm * 7) % 26) + 1) / 28), horizon: 200, replicates: 30 },
];

describe.each(DESIGNS)('against the plain reference, with $title', ({ means, horizon, replicates, feedback }) => {
  async function compare({ spec, reference }, environment, world) {
    const design = { horizon, feedback, replicates };
    const expected = simulateReference({ ...design, environment: world, policy: reference });
    const { regret } = await runCell({ ...design, replicates: 8 * replicates, environment, policies: [spec] });
    expectAgreement(regret, expected.regret);
  }
  it.each(onBernoulli)('Bernoulli $name', (policy) =>
    compare(policy, { type: 'bernoulli', means }, worlds.bernoulli(means)),
  );
  it.each(onGaussian)('Gaussian $name', (policy) =>
    compare(policy, { type: 'gaussian', means, sd: SD }, worlds.gaussian(means, SD)),
  );
});

describe('against the exact enumeration on two Bernoulli arms', () => {
  it.each(countBased)('$name', async ({ spec, reference }) => {
    const [means, horizon] = [[0.35, 0.6] as const, 14];
    const exact = enumerateRegret(reference, means, horizon);
    const { curves } = await runCell({
      horizon,
      replicates: 50_000,
      environment: { type: 'bernoulli', means },
      policies: [spec],
    });
    for (const t of [3, 6, 10, 14]) {
      expectAgreement({ mean: curves.regret_mean[t - 1], se: curves.regret_se[t - 1] }, exact[t - 1], {
        label: `round ${t}`,
      });
    }
  });
});

it('has a reference for every context-free policy', () => {
  const testedElsewhere = [topTwo, ...changingPolicies, ...contextualPolicies];
  const types = policies.filter((policy) => !testedElsewhere.includes(policy)).map(({ type }) => type);
  expect(new Set([...onBernoulli, ...onGaussian].map(({ spec }) => spec.type))).toEqual(new Set(types));
});
