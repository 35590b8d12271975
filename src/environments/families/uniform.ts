import { anyNumber, defineFamily } from './family.ts';

export default defineFamily({
  type: 'uniform',
  summary: 'Rewards spread evenly over an interval',
  fields: { low: anyNumber('The least reward'), high: anyNumber('The greatest reward') },
  lists: { lows: 'low', highs: 'high' },
  fault: ({ low, high }) => (low > high ? ['low', `it is ${low}, above the arm's high of ${high}`] : undefined),
  describe: ({ low, high }) => ({ mean: (low + high) / 2, spread: (high - low) / Math.sqrt(12), range: [low, high] }),
  needs: ['uniform'],
  trace({ each }) {
    const [low, width] = [each((arm) => arm.low), each((arm) => arm.high - arm.low)];
    return (arm, { uniform }) => low(arm).add(width(arm).mul(uniform));
  },
});
