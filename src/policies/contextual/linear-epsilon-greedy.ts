import { definePolicy, exploreOr, parameter } from '../../authoring.ts';
import { regression, regressionParameters, regressionPolicy } from './regression.ts';

export default definePolicy({
  type: 'linear-epsilon-greedy',
  summary: 'The highest θ̂·x; with probability `epsilon` any of the K arms',
  source: 'Sutton and Barto (2018), Reinforcement Learning: An Introduction, on a ridge estimate',
  parameters: {
    epsilon: parameter.number({ doc: 'The probability of exploring', default: 0.1, min: 0, max: 1 }),
    ...regressionParameters,
  },
  ...regressionPolicy,
  trace(setup) {
    const { start, learn, best, mean } = regression(setup);
    return { start, learn, choose: ({ feature }) => exploreOr(setup, setup.parameters.epsilon, best(feature, mean)) };
  },
});
