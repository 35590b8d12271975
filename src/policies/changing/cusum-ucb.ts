import {
  definePolicy,
  derived,
  exploreOr,
  highest,
  type Int,
  laneArray,
  log,
  loop,
  maths,
  max,
  parameter,
  type Real,
  rangeScale,
  real,
  select,
  sqrt,
} from '../../authoring.ts';

export default definePolicy({
  type: 'cusum-ucb',
  summary: '`ucb1` that forgets an arm when a two-sided CUSUM test finds that its mean has changed',
  source:
    'Liu, Lee and Shroff (2018), A change-detection based framework for piecewise-stationary multi-armed bandit problem',
  parameters: {
    baseline: parameter.integer({
      doc: "How many rewards set an arm's usual mean before its test begins",
      default: 100,
      min: 1,
    }),
    drift: parameter.number({
      doc: 'The deviation that the test overlooks, in units of `scale`',
      default: 0.1,
      min: 0,
      max: 1e100,
    }),
    threshold: derived(
      { doc: 'The summed deviation that raises the alarm, in the same units; by default 1 + ln T', above: 0 },
      ({ horizon }) => 1 + maths.log(horizon),
    ),
    epsilon: derived(
      { doc: 'The probability of playing any arm; by default √(ln T / T)', min: 0, max: 1 },
      ({ horizon }) => Math.sqrt(maths.log(horizon) / horizon),
    ),
    alpha: parameter.number({ doc: 'The weight of exploration', default: 1, min: 0, max: 1e100 }),
    scale: rangeScale(1e-100),
  },
  cost: ({ arms }) => 10 + arms / 2,
  trace(setup) {
    const { arms, parameters } = setup;
    const { alpha, epsilon, scale } = parameters;
    const [threshold, drift] = [parameters.threshold.mul(scale), parameters.drift.mul(scale)];
    const [counts, sums, usuals, rises, falls, means, radii] = Array.from({ length: 7 }, () => laneArray(arms));
    const total = laneArray(1);
    function indices(): (arm: Int) => Real {
      const bonus = scale.mul(sqrt(alpha.mul(log(max(total.get(), 1)))));
      return (arm) => means.get(arm).add(bonus.mul(radii.get(arm)));
    }
    return {
      start: () => loop(arms, (arm) => means.set(arm, Number.POSITIVE_INFINITY)),
      choose: () => exploreOr(setup, epsilon, highest(setup, indices())),
      index: ({ number }) => indices()(number),
      learn({ arm, reward }) {
        const [n, sum] = [counts.get(arm).add(1), sums.get(arm).add(reward)];
        const testing = n.gt(parameters.baseline);
        const usual = select(testing, usuals.get(arm), sum.div(n));
        const rise = select(testing, max(rises.get(arm).add(reward.sub(usual)).sub(drift), 0), 0);
        const fall = select(testing, max(falls.get(arm).sub(reward.sub(usual)).sub(drift), 0), 0);
        const alarm = max(rise, fall).ge(threshold);
        usuals.set(arm, usual);
        rises.set(arm, rise);
        falls.set(arm, fall);
        counts.set(arm, select(alarm, 0, n));
        sums.set(arm, select(alarm, 0, sum));
        means.set(arm, select(alarm, Number.POSITIVE_INFINITY, sum.div(n)));
        radii.set(arm, real(1).div(sqrt(n)));
        total.add(0, real(1).sub(select(alarm, n, 0)));
      },
    };
  },
});
