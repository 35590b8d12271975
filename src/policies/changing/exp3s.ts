import { armWeights, definePolicy, exp, exploreOrDraw, parameter, real, select } from '../../authoring.ts';
import { checkUnitRewards } from '../../choice/reward-model.ts';
import * as maths from '../../maths/elementary.ts';

export default definePolicy({
  type: 'exp3s',
  summary: 'Exp3.S: as `exp3`, but after each reward every weight also gains e · `alpha` · Σw / K',
  source: 'Auer, Cesa-Bianchi, Freund and Schapire (2002), The nonstochastic multiarmed bandit problem',
  parameters: {
    gamma: parameter.number({
      doc: 'The share of exploration; by default min(1, √(K ln(K T) / T))',
      optional: true,
      above: 0,
      max: 1,
    }),
    alpha: parameter.number({
      doc: 'The sharing of weight; by default 1 / T',
      optional: true,
      min: 1e-100,
      max: 1e100,
    }),
  },
  warmup: 0,
  check: ({ rewards }) => checkUnitRewards(rewards, 'policy.type', 'use discounted-ucb or discounted-thompson'),
  cost: ({ arms }) => 5 + arms,
  trace({ arms, input, random }) {
    const gamma = input(
      ({ parameters, horizon }) =>
        parameters.gamma ?? Math.min(1, Math.sqrt((arms * maths.log(arms * horizon)) / horizon)),
    );
    const shared = input(({ parameters, horizon }) => (Math.E * (parameters.alpha ?? 1 / horizon)) / arms);
    const weights = armWeights(arms);
    return {
      start: () => weights.setAll(() => real(1)),
      choose: () => exploreOrDraw({ arms, random }, gamma, weights),
      chance: (arm) => real(1).sub(gamma).mul(weights.get(arm)).div(weights.total()).add(gamma.div(arms)),
      learn({ arm, reward, chance }) {
        // Dividing all weights by their total changes no probability, and keeps them from overflowing.
        const unit = real(1).div(weights.total());
        const grown = unit.mul(exp(gamma.mul(reward).div(chance.mul(arms))));
        weights.setAll((other) =>
          weights
            .get(other)
            .mul(select(other.eq(arm), grown, unit))
            .add(shared),
        );
      },
    };
  },
});
