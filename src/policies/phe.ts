import {
  ceil,
  checkBoundedRewards,
  definePolicy,
  headsDraw,
  indexRule,
  parameter,
  rangeScale,
  toUnit,
} from '../authoring.ts';

export default definePolicy({
  type: 'phe',
  summary:
    'Perturbed-history exploration: the best mean of the rewards together with ⌈`a` · n⌉ fresh tosses of a fair coin',
  source:
    'Kveton, Szepesvári, Ghavamzadeh and Boutilier (2019), Perturbed-history exploration in stochastic multi-armed bandits',
  parameters: {
    a: parameter.number({
      doc: 'Tosses for each reward; the proof needs more than 2',
      default: 1.1,
      min: 0,
      max: 1000,
    }),
    scale: rangeScale(1e-100),
  },
  check: (cell) => checkBoundedRewards(cell, 'use thompson with model: gaussian, or thompson-t'),
  cost: ({ arms }) => 6 * arms,
  trace(setup) {
    const unit = toUnit(setup);
    return indexRule(setup, ({ n, sum }) => {
      // In floating point 1.1 × 50 is a little above 55.
      const tosses = ceil(setup.parameters.a.mul(1 - 1e-15).mul(n));
      return unit(sum, n).add(headsDraw(setup.random, tosses)).div(n.add(tosses));
    });
  },
});
