import {
  definePolicy,
  derived,
  exploreOrDraw,
  exponentialWeights,
  importanceWeighted,
  maths,
  rangeScale,
  real,
  toUnit,
} from '../authoring.ts';

export default definePolicy({
  type: 'exp3',
  summary: 'p = (1 − `gamma`) · w / Σw + `gamma` / K, and ln w grows by `gamma` · reward / (K p)',
  source: 'Auer, Cesa-Bianchi, Freund and Schapire (2002), The nonstochastic multiarmed bandit problem',
  parameters: {
    gamma: derived(
      { doc: 'The share of exploration; by default min(1, √(K ln K / ((e − 1) T)))', above: 0, max: 1 },
      ({ arms, horizon }) => Math.min(1, Math.sqrt((arms * maths.log(arms)) / ((Math.E - 1) * horizon))),
    ),
    scale: rangeScale(1e-100),
  },
  warmup: 0,
  cost: ({ arms }) => maths.log2(arms),
  trace(setup) {
    const { gamma } = setup.parameters;
    const [weights, unit, rate] = [exponentialWeights(setup.arms), toUnit(setup), gamma.div(setup.arms)];
    return {
      start: weights.start,
      choose: () => exploreOrDraw(setup, gamma, weights),
      chance: (arm) => real(1).sub(gamma).mul(weights.share(arm)).add(rate),
      learn: (play) =>
        importanceWeighted(play, unit(play.reward), (gain) => weights.multiplyByExp(play.arm, rate.mul(gain))),
    };
  },
});
