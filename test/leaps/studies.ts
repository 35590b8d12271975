const bernoulli = { type: 'bernoulli', means: [0.1, 0.13, 0.12] };
const gaussian = { type: 'gaussian', means: [0.1, 0.25, 0.2], sds: [1, 0.8, 1.5] };
const listed = { values: [0, 500, 130, 9000], weights: [5, 2, 2, 1] };

const batched = (environment, policy, more = {}) => ({
  horizon: 3200,
  feedback: { batch: 500 },
  record: { at: [2, 499, 500, 1234, 3000] },
  environment,
  policies: [policy],
  inference: {},
  ...more,
});
const delayed = (delay) => ({ horizon: 6100, feedback: { batch: 1000, delay } });
const immediate = (environment, policy, horizon: number, more = {}) => ({
  horizon,
  record: { points: 6, scale: 'log' },
  environment,
  policies: [policy],
  ...more,
});
const distant = { type: 'gaussian', means: [5, 6, 4] };
const coins = { type: 'bernoulli', means: [0.2, 0.9, 0.1] };
const stopping = { rule: 'posterior', threshold: 0.9 };

/** Studies of one cell that skip rounds, each in another way. */
export const STUDIES = {
  'Beta Thompson in batches': batched(bernoulli, 'thompson'),
  'Gaussian Thompson in batches, which waits for every arm': batched(gaussian, 'thompson'),
  'Thompson with a prior, a floor and a burn-in': batched(gaussian, {
    type: 'thompson',
    prior: { mean: 0, sd: 0.2 },
    floor: 0.1,
    burnin: 730,
  }),
  'Thompson on tied arms without noise': batched({ type: 'gaussian', means: [0, 1, 1], sd: 0 }, 'thompson'),
  'Thompson under a prior far wider than the noise': batched(
    { type: 'gaussian', means: [0, 0.03, -0.01], sd: 0.01 },
    { type: 'thompson', prior: { mean: 0, sd: 1e30 } },
    { feedback: { batch: 500, delay: 498 } },
  ),
  'top-two in batches': batched(bernoulli, 'top-two'),
  'top-two behind a clear leader, with a floor': batched(distant, { type: 'top-two', beta: 0.3, floor: 0.01 }),
  'Thompson under a fixed delay': batched(bernoulli, 'thompson', delayed(1300)),
  'Thompson under listed delays, without follow-up': batched(bernoulli, 'thompson', {
    ...delayed(listed),
    inference: { follow_up: false },
  }),
  'Thompson that stops': batched(bernoulli, { type: 'thompson', stopping }, delayed(300)),
  'Thompson on drawn means': batched({ type: 'bernoulli', means: { draw: 'uniform', arms: 3 } }, 'thompson'),
  'Thompson on means that change': batched(
    { ...bernoulli, changes: [{ after: 777, means: [0.2, 0.1, 0.1] }] },
    'thompson',
    { inference: undefined },
  ),
  'a split with repeated tests': immediate(
    gaussian,
    { type: 'uniform', split: [2, 1, 3], stopping: { rule: 'test', every: 600 } },
    4000,
    { inference: {} },
  ),
  'a calibrated split': immediate(bernoulli, 'uniform', 3000, { inference: { calibrate: true } }),
  'ucb1 in batches, with ties': batched(bernoulli, 'ucb1'),
  'ucb-v in batches, which reads variances': batched(
    {
      type: 'discrete',
      values: [0, 1, 5],
      probabilities: [
        [0.5, 0.4, 0.1],
        [0.7, 0.1, 0.2],
      ],
    },
    'ucb-v',
  ),
  'imed in batches': batched(gaussian, 'imed', { horizon: 6000 }),
  'decaying epsilon-greedy in batches': batched(bernoulli, { type: 'decaying-epsilon-greedy', c: 1 }),
  'greedy on Poisson arms in batches': batched(
    { type: 'poisson', means: [3, 3.1] },
    { type: 'greedy', warmup: 20 },
    { inference: undefined },
  ),
  'greedy on mixed arms in batches': batched(
    {
      type: 'mixed',
      arms: [
        { type: 'exponential', mean: 1 },
        { type: 'gaussian', mean: 1.05 },
      ],
    },
    { type: 'greedy', warmup: 20 },
    { inference: undefined },
  ),
  'ETC in blocks': immediate(gaussian, { type: 'etc', trials: 100 }, 3000, { inference: {} }),
  'ETC in turn, after a warm-up': immediate(bernoulli, { type: 'etc', trials: 200, order: 'cycle', warmup: 7 }, 3000, {
    inference: {},
  }),
  'ETC that waits for listed delays': batched(
    bernoulli,
    { type: 'etc', trials: 2 },
    { ...delayed({ values: [0, 1000] }), horizon: 20_000 },
  ),
  'ETC under a geometric delay': immediate(gaussian, { type: 'etc', trials: 30 }, 1000, {
    feedback: { delay: { draw: 'geometric', mean: 20 } },
    inference: {},
  }),
  'successive elimination': immediate(coins, { type: 'successive-elimination', scale: 0.6 }, 2000, { inference: {} }),
  'sequential halving': immediate(gaussian, { type: 'sequential-halving', budget: 300 }, 2000, { inference: {} }),
  'Exp3 that stops': immediate(coins, { type: 'exp3', stopping: { rule: 'test', every: 10 } }, 1000, { inference: {} }),
  ucb: immediate(distant, 'ucb', 10_000, { inference: {} }),
  ucb1: immediate(distant, 'ucb1', 40_000),
  'ucb1 on coins': immediate(coins, { type: 'ucb1', alpha: 0.5 }, 70_000),
  moss: immediate(distant, 'moss', 40_000),
  'kl-ucb': immediate({ type: 'bernoulli', means: [0.1, 0.9] }, 'kl-ucb', 140_000),
  'ocucb, which falls with t': immediate(distant, { type: 'ocucb', alpha: 1 }, 70_000),
  'Gaussian Thompson': immediate({ ...distant, sds: [2, 0.7, 1] }, { type: 'thompson', sd: 0.6 }, 70_000),
  'Gaussian Thompson with a prior': immediate(
    { type: 'gaussian', means: [0, 2] },
    { type: 'thompson', prior: { mean: -1, sd: 1 } },
    20_000,
  ),
  'Beta Thompson': immediate({ type: 'bernoulli', means: [0.9, 0.1] }, 'thompson', 40_000, { inference: {} }),
  'Beta Thompson with a prior': immediate(
    { type: 'bernoulli', means: [0.9, 0.1] },
    { type: 'thompson', prior: { a: 12, b: 2 } },
    40_000,
  ),
  'greedy with a start': immediate(coins, { type: 'greedy', initial: 1 }, 5000),
  'a formula on exponential arms': immediate(
    { type: 'exponential', means: [0.2, 1] },
    { type: 'index', formula: 'mean + log(t) / n' },
    20_000,
  ),
};
