import { definePolicy, fixedSplit, parameter, SettingError } from '../authoring.ts';

export default definePolicy({
  type: 'uniform',
  summary: 'Any arm, at random: the A/B test',
  source: 'Fisher (1935), The Design of Experiments',
  parameters: {
    split: parameter.list(parameter.number({ doc: 'A share', min: 0, max: 1e100 }), {
      doc: "Each arm's share of traffic, on any scale; equal if left out",
      optional: true,
    }),
  },
  warmup: 0,
  cost: 1,
  check({ parameters: { split }, arms }) {
    if (split && split.length !== arms)
      throw new SettingError('policy.split', `it has ${split.length} shares for ${arms} arms`);
    if (split?.every((share) => share === 0)) throw new SettingError('policy.split', 'every share is 0');
  },
  trace(setup) {
    if (setup.fixed(({ parameters }) => !parameters.split)) return fixedSplit(setup);
    const split = setup.table(setup.arms, ({ parameters }) => parameters.split ?? []);
    return fixedSplit(setup, (arm) => split.get(arm));
  },
});
