import {
  armWeights,
  checkBoundedRewards,
  definePolicy,
  derived,
  exp,
  exploreOrDraw,
  type Int,
  maths,
  rangeScale,
  real,
  select,
  toUnit,
} from '../../authoring.ts';

export default definePolicy({
  type: 'exp3s',
  summary: 'Exp3.S: as `exp3`, but after each reward every weight also gains e · `alpha` · Σw / K',
  source: 'Auer, Cesa-Bianchi, Freund and Schapire (2002), The nonstochastic multiarmed bandit problem',
  parameters: {
    gamma: derived(
      { doc: 'The share of exploration; by default min(1, √(K ln(K T) / T))', above: 0, max: 1 },
      ({ arms, horizon }) => Math.min(1, Math.sqrt((arms * maths.log(arms * horizon)) / horizon)),
    ),
    alpha: derived(
      { doc: 'The sharing of weight; by default 1 / T', min: 1e-100, max: 1e100 },
      ({ horizon }) => 1 / horizon,
    ),
    scale: rangeScale(1e-100),
  },
  warmup: 0,
  check: (cell) => checkBoundedRewards(cell, 'use discounted-ucb or discounted-thompson'),
  cost: ({ arms }) => 5 + arms,
  trace(setup) {
    const { arms } = setup;
    const { gamma, alpha } = setup.parameters;
    const [weights, unit, shared] = [armWeights(arms), toUnit(setup), alpha.mul(Math.E / arms)];
    return {
      start: () => weights.setAll(() => real(1)),
      choose: () => exploreOrDraw(setup, gamma, weights),
      chance: (arm) => real(1).sub(gamma).mul(weights.get(arm)).div(weights.total()).add(gamma.div(arms)),
      learn({ arm, reward, chance }) {
        // Dividing all weights by their total changes no probability, and keeps them from overflowing.
        const kept = real(1).div(weights.total());
        const grown = kept.mul(exp(gamma.mul(unit(reward)).div(chance.mul(arms))));
        const factor = (other: Int) => select(other.eq(arm), grown, kept);
        weights.setAll((other) => weights.get(other).mul(factor(other)).add(shared));
      },
    };
  },
});
