import { definePolicy, derived, sdScale, sqrt } from '../../authoring.ts';
import { regression, regressionParameters, regressionPolicy } from './regression.ts';

export default definePolicy({
  type: 'linucb',
  summary: 'The highest θ̂·x + `width` · √(xᵀV⁻¹x), with V = `ridge` · I + Σxxᵀ',
  source:
    'Li, Chu, Langford and Schapire (2010), A contextual-bandit approach to personalized news article recommendation',
  parameters: {
    scale: sdScale(),
    width: derived(
      { doc: 'The weight of exploration; by default `scale`', min: 0, max: 1e100 },
      ({ parameters }) => parameters.scale,
    ),
    ...regressionParameters,
  },
  ...regressionPolicy,
  trace(setup) {
    const { width } = setup.parameters;
    const { start, learn, best, mean, variance } = regression(setup);
    return {
      start,
      learn,
      choose: ({ feature }) => best(feature, (arm, x) => mean(arm, x).add(width.mul(sqrt(variance(arm, x))))),
    };
  },
});
