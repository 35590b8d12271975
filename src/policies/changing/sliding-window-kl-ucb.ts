import { checkModel, definePolicy, slidingWindow, windowParameter } from '../../authoring.ts';
import { klParameters, klUcb } from '../kl-ucb.ts';

export default definePolicy({
  type: 'sliding-window-kl-ucb',
  summary: '`kl-ucb`, counting only the latest `window` rewards',
  source: 'Combes and Proutiere (2014), Unimodal bandits: regret lower bounds and optimal algorithms',
  parameters: { window: windowParameter, ...klParameters },
  check: checkModel,
  cost: ({ arms }) => 15 * Math.sqrt(arms),
  memory: slidingWindow,
  trace: (setup) => klUcb(setup),
});
