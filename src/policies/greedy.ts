import { definePolicy, indexRule } from '../authoring.ts';
import { estimateFrom, initialParameter, warmupUnlessInitial } from './estimate.ts';

export default definePolicy({
  type: 'greedy',
  summary: 'The best mean',
  source: 'Sutton and Barto (2018), Reinforcement Learning: An Introduction',
  parameters: { initial: initialParameter },
  warmup: warmupUnlessInitial,
  cost: 2,
  trace: (setup) => indexRule(setup, estimateFrom(setup.parameters.initial)),
});
