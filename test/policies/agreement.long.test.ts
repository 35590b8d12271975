import { describe, expect, it } from 'vitest';
import { range } from '../reference/simulate.ts';
import { onBernoulli, onGaussian } from './catalogue.ts';
import { compareWithReference } from './comparison.ts';

/** The engine keeps more than 24 arms in trees. */
const means = range(26).map((arm) => (((arm * 7) % 26) + 1) / 28);
/** Four standard errors are then about a fifth of one replicate's standard deviation. */
const design = { means, horizon: 200, replicates: 400 };

describe.each([
  { type: 'bernoulli', pairs: onBernoulli },
  { type: 'gaussian', pairs: onGaussian },
] as const)('against the plain reference, with many $type arms', ({ type, pairs }) => {
  it.each(pairs)('$name', (pair) => compareWithReference(pair, type, design));

  const first = (policy: string) => pairs.find(({ spec }) => spec.type === policy);
  it.each([
    ['thompson', 'kl-ucb'],
    ['kl-ucb', 'thompson'],
    ['kl-ucb', 'imed'],
    ['imed', 'ucb1-tuned'],
  ])('%s fails against the reference for %s', async (policy, other) => {
    const mismatched = { spec: first(policy).spec, reference: first(other).reference };
    await expect(compareWithReference(mismatched, type, design)).rejects.toThrow(/regret by round \d+: .* less than/);
  });
});
