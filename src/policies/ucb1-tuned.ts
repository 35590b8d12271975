import { definePolicy, rangeScale } from '../authoring.ts';

export default definePolicy({
  type: 'ucb1-tuned',
  summary:
    'The highest m + √(ln t / n · min(¼, v + √(2 ln t / n))) in units of `scale`, with v the variance with divisor n',
  source: 'Auer, Cesa-Bianchi and Fischer (2002), Finite-time analysis of the multiarmed bandit problem',
  parameters: { scale: rangeScale() },
  index: 'mean + sqrt(log(t) / n) * sqrt(min(variance + scale^2 * sqrt(2 * log(t) / n), scale^2 / 4))',
});
