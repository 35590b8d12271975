import { definePolicy, parameter, rangeScale } from '../authoring.ts';

export default definePolicy({
  type: 'moss-anytime',
  summary: 'The highest m + `scale` · √((1 + `alpha`) / 2 · max(0, ln(t / (K n))) / n)',
  source: 'Degenne and Perchet (2016), Anytime optimal algorithms in stochastic multi-armed bandits',
  parameters: {
    alpha: parameter.number({ doc: 'The weight of exploration', default: 1.35, min: 0, max: 1e100 }),
    scale: rangeScale(),
  },
  index: 'mean + scale * sqrt((1 + alpha) / (2 * n)) * sqrt(max(0, log(t / (K * n))))',
});
