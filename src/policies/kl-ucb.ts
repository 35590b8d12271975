import {
  checkModel,
  definePolicy,
  indexRule,
  klUpperBound,
  knownSd,
  log,
  max,
  modelOf,
  modelParameters,
  type Policy,
  type PolicySetup,
  parameter,
  type Real,
  sqrt,
} from '../authoring.ts';

export const klParameters = {
  c: parameter.number({ doc: 'The weight of ln ln t', default: 0, min: 0, max: 1e100 }),
  ...modelParameters,
};

export function klUcb(setup: PolicySetup<typeof klParameters>): Policy {
  const level = (t: Real) => log(t).add(setup.parameters.c.mul(log(max(log(t), 1))));
  if (setup.fixed(modelOf) === 'bernoulli')
    return indexRule(setup, ({ mean, n }, t) => klUpperBound(mean, level(t).div(n)));
  const sd = knownSd(setup);
  return indexRule(setup, ({ number, mean, n }, t) => mean.add(sd(number).mul(sqrt(level(t).mul(2).div(n)))));
}

export default definePolicy({
  type: 'kl-ucb',
  summary: 'The highest q with n · kl(m, q) ≤ ln t + `c` · ln max(1, ln t)',
  source: 'Garivier and Cappé (2011), The KL-UCB algorithm for bounded stochastic bandits and beyond',
  parameters: klParameters,
  check: checkModel,
  cost: ({ arms }) => 5 * Math.sqrt(arms),
  trace: klUcb,
});
