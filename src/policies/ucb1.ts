import { definePolicy, parameter, sdScale } from '../authoring.ts';

export default definePolicy({
  type: 'ucb1',
  summary: 'The highest m + `scale` · √(`alpha` · ln t / n)',
  source: 'Auer, Cesa-Bianchi and Fischer (2002), Finite-time analysis of the multiarmed bandit problem',
  parameters: {
    alpha: parameter.number({ doc: 'The weight of exploration', default: 2, min: 0, max: 1e100 }),
    scale: sdScale(),
  },
  index: 'mean + scale * sqrt(alpha * log(t) / n)',
});
