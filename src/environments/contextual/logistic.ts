import { defineEnvironment, logistic, min, parameter, select } from '../../authoring.ts';
import * as maths from '../../maths/elementary.ts';
import { tracePull } from '../families/rewards.ts';
import { armsOf, rewardsOf } from './rewards.ts';
import { describeScores, shapeParameters, traceScores } from './scores.ts';

export default defineEnvironment({
  type: 'logistic',
  summary: 'A click with log odds logit(`rate`) + θ·x; policies see the d features and then a constant 1',
  source: 'Filippi, Cappé, Garivier and Szepesvári (2010), Parametric bandits: the generalized linear case',
  parameters: {
    ...shapeParameters,
    rate: parameter.number({
      doc: 'The probability of a click where θ·x is 0',
      default: 0.5,
      min: 1e-6,
      max: 1 - 1e-6,
    }),
    features: parameter.choice(['fresh', 'fixed', 'user'], {
      doc: 'As in `linear`, or one user a round as in `user-context`',
      default: 'fresh',
    }),
  },
  describe({ parameters }) {
    const context = { dimension: parameters.dimension + 1, common: parameters.features === 'user' };
    return {
      ...rewardsOf(parameters, () => [parameters.rate]),
      ...describeScores(parameters, parameters.features),
      context,
    };
  },
  trace(setup) {
    const dimension = setup.fixed(({ parameters }) => parameters.dimension);
    const intercept = setup.input(({ parameters: { rate } }) => maths.log(rate / (1 - rate)));
    const scores = traceScores(setup, dimension, setup.parameters.features);
    return {
      ...scores,
      mean: (arm) => logistic(scores.mean(arm).add(intercept)),
      best: () => logistic(scores.best().add(intercept)),
      feature: (arm, j) => select(j.eq(dimension), 1, scores.feature(arm, min(j, dimension - 1))),
      pull: tracePull(setup, armsOf),
    };
  },
});
