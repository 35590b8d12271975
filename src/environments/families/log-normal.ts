import { exp } from '../../kernel/index.ts';
import * as maths from '../../maths/elementary.ts';
import { parameter } from '../../model/parameters.ts';
import { defineFamily, NOT_NEGATIVE } from './family.ts';

export default defineFamily({
  type: 'log-normal',
  summary: 'Rewards whose logarithm is N(mu, sigma²), with mean exp(mu + sigma² / 2)',
  fields: {
    mu: parameter.number({ doc: 'The mean of the logarithm', min: -200, max: 200 }),
    // Beyond 3, a visible share of the mean lies past the end of the normal noise.
    sigma: parameter.number({ doc: 'The standard deviation of the logarithm', default: 1, min: 0, max: 3 }),
  },
  lists: { mus: 'mu' },
  describe: ({ mu, sigma }) => ({
    mean: maths.exp(mu + maths.square(sigma) / 2),
    spread: maths.exp(mu + maths.square(sigma) / 2) * Math.sqrt(maths.exp(maths.square(sigma)) - 1),
    range: NOT_NEGATIVE,
  }),
  needs: ['normal'],
  trace({ each }) {
    const [mu, sigma] = [each((arm) => arm.mu), each((arm) => arm.sigma)];
    return (arm, { normal }) => exp(mu(arm).add(sigma(arm).mul(normal)));
  },
});
