import { defineEnvironment, parameter } from '../../authoring.ts';
import { tracePull } from '../families/rewards.ts';
import { armsOf, rewardsOf } from './rewards.ts';
import { describeScores, noiseSd, shapeParameters, traceScores } from './scores.ts';

export default defineEnvironment({
  type: 'linear',
  summary: 'θ·x plus normal noise, with one θ ~ N(0, I) for each replicate and features x ~ N(0, I/d) for each arm',
  source: 'Abbasi-Yadkori, Pál and Szepesvári (2011), Improved algorithms for linear stochastic bandits',
  parameters: {
    ...shapeParameters,
    sd: noiseSd,
    features: parameter.choice(['fresh', 'fixed'], {
      doc: 'Drawn every round, or once for each replicate',
      default: 'fresh',
    }),
  },
  describe: ({ parameters }) => ({ ...rewardsOf(parameters), ...describeScores(parameters, parameters.features) }),
  trace(setup) {
    const dimension = setup.fixed(({ parameters }) => parameters.dimension);
    return { ...traceScores(setup, dimension, setup.parameters.features), pull: tracePull(setup, armsOf) };
  },
});
