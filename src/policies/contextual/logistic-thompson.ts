import {
  abs,
  checkUnitRewards,
  definePolicy,
  logistic,
  parameter,
  real,
  repeatUntil,
  variable,
} from '../../authoring.ts';
import type { Likelihood } from './models.ts';
import { checkContext, regression, regressionParameters, regressionPolicy } from './regression.ts';

/**
 * The Laplace approximation after one click. The log odds a at the new mode solve a = mean + variance · (click − σ(a)).
 * That equation bends only at 0, so Newton's method from there never overshoots.
 */
const laplace: Likelihood = (click, mean, variance) => {
  const [odds, step, weight] = [variable(0), variable(0), variable(0)];
  repeatUntil(() => {
    // 1 − p would round to 0 at long odds, and the iteration would never settle.
    const [p, q] = [logistic(odds.get()), logistic(odds.get().neg())];
    const surprise = click.mul(q).sub(real(1).sub(click).mul(p));
    weight.set(p.mul(q));
    const damping = real(1).div(variance.mul(weight.get()).add(1));
    step.set(surprise.add(weight.get().mul(odds.get().sub(mean))).mul(damping));
    const move = mean.add(variance.mul(step.get())).sub(odds.get());
    odds.add(move);
    return abs(move).gt(abs(mean).add(1).mul(1e-6)).not();
  });
  return { step: step.get(), weight: weight.get() };
};

export default definePolicy({
  type: 'logistic-thompson',
  summary: 'The highest θ·x, for a draw θ ~ N(θ̂, `scale`² V⁻¹) from a Laplace approximation to a logistic regression',
  source: 'Chapelle and Li (2011), An empirical evaluation of Thompson sampling, with a full covariance',
  parameters: {
    scale: parameter.number({ doc: 'Widens or narrows the posterior', default: 1, min: 0, max: 1e100 }),
    ...regressionParameters,
  },
  ...regressionPolicy,
  check(cell) {
    checkContext(cell);
    checkUnitRewards(cell.rewards, 'policy.type', 'use linear-thompson');
  },
  trace(setup) {
    const { start, learn, best, sample } = regression(setup, laplace);
    return { start, learn, choose: ({ feature }) => best(feature, sample(setup.parameters.scale)) };
  },
});
