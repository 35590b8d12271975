import { definePolicy, rangeScale } from '../authoring.ts';

export default definePolicy({
  type: 'moss',
  summary: 'The highest m + `scale` · √(max(0, ln(T / (K n))) / n)',
  source: 'Audibert and Bubeck (2009), Minimax policies for adversarial and stochastic bandits',
  parameters: { scale: rangeScale() },
  index: 'mean + scale * sqrt(max(0, log(T / (K * n))) / n)',
});
