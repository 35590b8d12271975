import { parameter } from '../../model/parameters.ts';
import { LARGEST } from '../means.ts';
import { anyNumber, defineFamily } from './family.ts';

// These two serve as arms of `mixed`. Their own environments do more: they draw and change their means.

export const gaussian = defineFamily({
  type: 'gaussian',
  summary: 'Normal rewards',
  fields: {
    mean: anyNumber('The mean'),
    sd: parameter.number({ doc: 'The standard deviation', default: 1, min: 0, max: LARGEST }),
  },
  describe: ({ mean, sd }) => ({ mean, spread: sd }),
  needs: ['normal'],
  trace({ each }) {
    const [mean, sd] = [each((arm) => arm.mean), each((arm) => arm.sd)];
    return (arm, { normal }) => mean(arm).add(sd(arm).mul(normal));
  },
});

export const bernoulli = defineFamily({
  type: 'bernoulli',
  summary: 'Rewards of 0 or 1',
  fields: { mean: parameter.number({ doc: 'The probability of a 1', min: 0, max: 1 }) },
  describe: ({ mean }) => ({ mean, spread: Math.sqrt(mean * (1 - mean)), range: [0, 1] }),
  needs: ['uniform'],
  trace({ each }) {
    const mean = each((arm) => arm.mean);
    return (arm, { uniform }) => uniform.le(mean(arm)).real();
  },
});
