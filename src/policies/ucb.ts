import { definePolicy, indexRule, parameter, widthRule } from '../authoring.ts';
import * as maths from '../maths/elementary.ts';

export default definePolicy({
  type: 'ucb',
  summary: 'The highest m + `width` / √n',
  source: 'Lattimore and Szepesvári (2020), Bandit Algorithms, with a fixed confidence level',
  parameters: {
    width: parameter.number({ doc: 'The bonus of an arm with one reward', default: 2, min: 0, max: 1e100 }),
  },
  cost: ({ arms }) => maths.log2(arms),
  trace: (setup) =>
    indexRule(
      setup,
      widthRule(() => setup.parameters.width, 'never'),
    ),
});
