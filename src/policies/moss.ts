import { definePolicy, indexRule, log, max, sqrt } from '../authoring.ts';
import * as maths from '../maths/elementary.ts';

export default definePolicy({
  type: 'moss',
  summary: 'The highest m + √(max(0, ln(T / (K n))) / n)',
  source: 'Audibert and Bubeck (2009), Minimax policies for adversarial and stochastic bandits',
  cost: ({ arms }) => maths.log2(arms),
  trace(setup) {
    const { arms, horizon, statistics } = setup;
    const bonus = statistics.ofCount((n) => sqrt(max(log(horizon.div(n.mul(arms))), 0).div(n)));
    return indexRule(setup, { changes: 'never', index: (arm) => arm.mean.add(bonus(arm)) });
  },
});
