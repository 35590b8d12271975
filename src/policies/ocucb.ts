import { definePolicy, parameter, sdScale } from '../authoring.ts';

export default definePolicy({
  type: 'ocucb',
  summary: 'The highest m + `scale` · √(`alpha` · ln(`psi` · T / (t + 1)) / n)',
  source: 'Lattimore (2015), Optimally confident UCB: improved regret for finite-armed bandits',
  parameters: {
    alpha: parameter.number({ doc: 'The weight of exploration', default: 3, min: 0, max: 1e100 }),
    psi: parameter.number({ doc: 'Keeps some exploration to the last round', default: 2, min: 1, max: 1e100 }),
    scale: sdScale(),
  },
  index: 'mean + scale * sqrt(alpha * log(psi * T / (t + 1)) / n)',
});
