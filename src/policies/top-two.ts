import { bayesian, definePolicy, modelOf, topTwo, topTwoParameters } from '../authoring.ts';

export default definePolicy({
  type: 'top-two',
  summary: "Thompson's arm with probability `beta`, else the first other arm to win a fresh draw",
  source: 'Russo (2020), Simple Bayesian algorithms for best-arm identification',
  parameters: topTwoParameters,
  ...bayesian,
  cost: (cell) => cell.arms * (modelOf(cell) === 'bernoulli' ? 4 : 1) * (cell.arms > 2 ? 4 : 1),
  trace: topTwo,
});
