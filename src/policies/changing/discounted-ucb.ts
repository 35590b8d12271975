import { definePolicy, discounted, discountParameter, parameter, rangeScale } from '../../authoring.ts';

export default definePolicy({
  type: 'discounted-ucb',
  summary:
    "The highest m + `scale` · √(`alpha` · ln t / n), with every arm's past fading by `discount` each round. The paper's bonus is twice this: its ξ is `alpha` / 4",
  source: 'Garivier and Moulines (2011), On upper-confidence bound policies for switching bandit problems',
  parameters: {
    discount: discountParameter,
    alpha: parameter.number({ doc: 'The weight of exploration', default: 0.6, min: 0, max: 1e100 }),
    scale: rangeScale(),
  },
  cost: ({ arms }) => 3 + arms,
  memory: discounted,
  index: 'mean + scale * sqrt(alpha * log(max(t, 1)) / n)',
});
