import { definePolicy, sdScale } from '../../authoring.ts';
import { regression, regressionParameters, regressionPolicy } from './regression.ts';

export default definePolicy({
  type: 'linear-thompson',
  summary: 'The highest θ·x, for a draw θ ~ N(θ̂, `scale`² V⁻¹)',
  source: 'Agrawal and Goyal (2013), Thompson sampling for contextual bandits with linear payoffs',
  parameters: {
    // The paper's v.
    scale: sdScale(),
    ...regressionParameters,
  },
  ...regressionPolicy,
  trace(setup) {
    const { start, learn, best, sample } = regression(setup);
    return { start, learn, choose: ({ feature }) => best(feature, sample(setup.parameters.scale)) };
  },
});
