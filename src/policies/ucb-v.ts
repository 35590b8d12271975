import { definePolicy, derived, parameter, SettingError } from '../authoring.ts';

export default definePolicy({
  type: 'ucb-v',
  summary:
    'The highest m + √(2 v E / n) + 3 `c` · `range` · E / n, with E = `zeta` · ln t and v the variance with divisor n',
  source:
    'Audibert, Munos and Szepesvári (2009), Exploration–exploitation tradeoff using variance estimates in multi-armed bandits',
  parameters: {
    zeta: parameter.number({ doc: 'The weight of exploration', default: 1.2, min: 0, max: 1e50 }),
    c: parameter.number({ doc: 'The weight of the last term', default: 1, min: 0, max: 1e50 }),
    range: derived(
      { doc: "The greatest reward minus the least; by default the environment's", min: 0, max: 1e100 },
      ({ rewards: { range } }) => (range ? range[1] - range[0] : Infinity),
    ),
  },
  check({ parameters }) {
    if (parameters.range < Infinity) return;
    const fix = 'set range to a width that holds nearly all of them';
    throw new SettingError('policy.range', `this policy needs bounded rewards, and the environment's are not; ${fix}`);
  },
  index: 'mean + sqrt(2 * variance * zeta * log(t) / n) + 3 * c * range * zeta * log(t) / n',
});
