import { defineEnvironment } from '../../authoring.ts';
import { tracePull } from '../families/rewards.ts';
import { armsOf, rewardsOf } from './rewards.ts';
import { describeScores, noiseSd, shapeParameters, traceScores } from './scores.ts';

export default defineEnvironment({
  type: 'user-context',
  summary: "θₖ·x plus normal noise, with each round's user x ~ N(0, I/d) and weights θₖ ~ N(0, I) for each arm",
  source:
    'Li, Chu, Langford and Schapire (2010), A contextual-bandit approach to personalized news article recommendation',
  parameters: { ...shapeParameters, sd: noiseSd },
  describe: ({ parameters }) => ({ ...rewardsOf(parameters), ...describeScores(parameters, 'user') }),
  trace(setup) {
    const dimension = setup.fixed(({ parameters }) => parameters.dimension);
    return { ...traceScores(setup, dimension, 'user'), pull: tracePull(setup, armsOf) };
  },
});
