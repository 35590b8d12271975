import { definePolicy, floor, indexRule, max, parameter, type Real, real } from '../authoring.ts';
import { surelyWithinKl } from '../choice/kl.ts';
import { checkModel, knownSd, modelOf, modelParameters } from '../choice/reward-model.ts';
import { normalUpperQuantile } from '../kernel/normal-quantile.ts';
import { betaUpperOdds } from '../kernel/special.ts';
import * as maths from '../maths/elementary.ts';

export default definePolicy({
  type: 'bayes-ucb',
  summary:
    'The highest quantile of order 1 − 1 / ((t + 1) (ln T)^`c`) of the posterior: Beta(1 + successes, 1 + failures), or N(m, sd² / n)',
  source: 'Kaufmann, Cappé and Garivier (2012), On Bayesian upper confidence bounds for bandit problems',
  parameters: {
    c: parameter.number({ doc: "0 as in the paper's experiments; its proof takes 5", default: 0, min: 0, max: 5 }),
    ...modelParameters,
  },
  check: checkModel,
  warmup: (setting) => (modelOf(setting) === 'bernoulli' ? 0 : 1),
  cost: (setting) => Math.sqrt(setting.arms) * (modelOf(setting) === 'bernoulli' ? 30 : 1),
  trace(setup) {
    const caution = setup.input(({ parameters, horizon }) => maths.pow(Math.max(1, maths.log(horizon)), parameters.c));
    // At t = 0 the arms are alike, so any quantile serves.
    const tail = (t: Real) => real(1).div(max(t.add(1).mul(caution), 2));
    const z = (t: Real) => normalUpperQuantile(tail(t));
    if (setup.fixed(modelOf) === 'gaussian') {
      const sdOf = knownSd(setup);
      const spread = setup.statistics.cached((arm) => sdOf(arm.number).mul(arm.inverseRootN));
      return indexRule(setup, { changes: 'rising', index: (arm, t) => arm.mean.add(z(t).mul(spread(arm))) });
    }
    return indexRule(setup, {
      changes: 'rising',
      costly: true,
      index({ n, sum }, t) {
        const odds = betaUpperOdds(sum.add(1), n.sub(sum).add(1), tail(t));
        return odds.div(odds.add(1));
      },
      // The posterior's tail is P(Binomial(n + 1, q) ≤ sum), which Zubkov and Serov (2013) bound by a normal tail.
      surelyAbove: ({ n, sum }, t, q) => surelyWithinKl(floor(sum).div(n.add(1)), q, n.add(1), z(t).mul(z(t)).mul(0.5)),
    });
  },
});
