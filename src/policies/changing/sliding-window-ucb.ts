import { definePolicy, parameter, rangeScale, slidingWindow, windowParameter } from '../../authoring.ts';

export default definePolicy({
  type: 'sliding-window-ucb',
  summary: 'The highest m + `scale` · √(`alpha` · ln t / n), counting only the latest `window` rewards',
  source: 'Garivier and Moulines (2011), On upper-confidence bound policies for switching bandit problems',
  parameters: {
    window: windowParameter,
    alpha: parameter.number({ doc: 'The weight of exploration', default: 0.6, min: 0, max: 1e100 }),
    scale: rangeScale(),
  },
  memory: slidingWindow,
  index: 'mean + scale * sqrt(alpha * log(max(t, 1)) / n)',
});
