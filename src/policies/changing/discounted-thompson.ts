import {
  bayesian,
  definePolicy,
  discounted,
  discountParameter,
  indexRule,
  modelOf,
  posteriorDraw,
  posteriorParameters,
} from '../../authoring.ts';

export default definePolicy({
  type: 'discounted-thompson',
  summary: "`thompson`, with every arm's past fading by `discount` each round",
  source: 'Raj and Kalyani (2017), Taming non-stationary bandits: a Bayesian approach',
  parameters: { discount: discountParameter, ...posteriorParameters },
  ...bayesian,
  cost: (cell) => cell.arms * (modelOf(cell) === 'bernoulli' ? 10 : 2),
  memory: discounted,
  trace: (setup) => indexRule(setup, posteriorDraw(setup)),
});
