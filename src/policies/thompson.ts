import { bayesian, definePolicy, indexRule, modelOf, posteriorDraw, posteriorParameters } from '../authoring.ts';

export default definePolicy({
  type: 'thompson',
  summary: 'The highest draw from the posteriors: Beta(1 + successes, 1 + failures), or N(m, sd² / n)',
  source: 'Thompson (1933); Agrawal and Goyal (2013), Further optimal regret bounds for Thompson sampling',
  parameters: posteriorParameters,
  ...bayesian,
  cost: (cell) => cell.arms * (modelOf(cell) === 'bernoulli' ? 4 : 1),
  trace: (setup) => indexRule(setup, posteriorDraw(setup)),
});
