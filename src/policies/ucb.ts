import { definePolicy, derived, sdScale } from '../authoring.ts';

export default definePolicy({
  type: 'ucb',
  summary: 'The highest m + `width` / √n',
  source: 'Lattimore and Szepesvári (2020), Bandit Algorithms, with a fixed confidence level',
  parameters: {
    scale: sdScale(),
    width: derived(
      { doc: 'The bonus of an arm with one reward; by default 2 · `scale`', min: 0, max: 1e100 },
      ({ parameters }) => 2 * parameters.scale,
    ),
  },
  index: 'mean + width / sqrt(n)',
});
