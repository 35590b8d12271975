import {
  type Arm,
  bayesian,
  bernoulliKl,
  betaPosterior,
  definePolicy,
  highest,
  type Int,
  int,
  logPositive,
  max,
  min,
  modelOf,
  normalPosterior,
  type PolicySetup,
  parameter,
  posteriorDraw,
  posteriorParameters,
  pow,
  type Real,
  rarely,
  real,
  repeatUntil,
  select,
  sqrt,
  variable,
} from '../authoring.ts';

const parameters = {
  ...posteriorParameters,
  beta: parameter.number({ doc: 'The probability of playing the leader', default: 0.5, min: 0, max: 1 }),
  resamples: parameter.integer({
    doc: "Draws to try for a challenger; after these it is drawn by each arm's approximate chance of beating the leader",
    default: 16,
    min: 0,
    max: 1_000_000,
  }),
};

type Setup = PolicySetup<typeof parameters>;

/** By how many standard errors one arm's posterior lies above another's; for Beta arms, the likelihood ratio's root. */
function separation(setup: Setup): (above: Arm, below: Arm) => Real {
  if (setup.fixed(modelOf) === 'gaussian') {
    const { mean, sd } = normalPosterior(setup);
    return (above, below) => {
      const variance = pow(sd(above), 2).add(pow(sd(below), 2));
      return max(mean(above).sub(mean(below)), 0).div(sqrt(max(variance, 1e-200)));
    };
  }
  const { a, b } = betaPosterior(setup);
  return (...pair) => {
    const counts = pair.map((arm) => a(arm).add(b(arm)));
    const means = pair.map((arm, i) => a(arm).div(counts[i]));
    const pooled = a(pair[0]).add(a(pair[1])).div(counts[0].add(counts[1]));
    const [first, second] = means.map((mean, i) => counts[i].mul(bernoulliKl(mean, pooled)));
    return select(means[0].gt(means[1]), sqrt(first.add(second).mul(2)), 0);
  };
}

/** Draws a rival in proportion to the normal tail of its separation: the highest log weight plus Gumbel noise. */
function likelyRival(setup: Setup): (leader: Int) => Int {
  const { statistics, random } = setup;
  const separationOf = separation(setup);
  return (leader) =>
    highest(setup, (arm) => {
      const z = min(real(1e100), separationOf(statistics.of(leader), statistics.of(arm)));
      // Φ(-z) is within 6% of a constant times exp(-z² / 2) / (z + √(z² + 8 / π)).
      const mills = z.add(sqrt(z.mul(z).add(8 / Math.PI)));
      const score = z
        .mul(z)
        .mul(-0.5)
        .sub(logPositive(mills.mul(logPositive(random.uniform()).neg())));
      return select(arm.eq(leader), Number.NEGATIVE_INFINITY, score);
    });
}

export default definePolicy({
  type: 'top-two',
  summary: "Thompson's arm with probability `beta`, else the first other arm to win a fresh draw",
  source: 'Russo (2020), Simple Bayesian algorithms for best-arm identification',
  parameters,
  ...bayesian,
  cost: (cell) =>
    cell.arms * (modelOf(cell) === 'bernoulli' ? 4 : 1) * (cell.arms > 2 ? 2 + cell.parameters.resamples / 2 : 1),
  trace(setup) {
    const { arms, parameters, random, statistics } = setup;
    const [sample, rivalOf] = [posteriorDraw(setup), likelyRival(setup)];
    const winner = () => highest(setup, (arm) => sample(statistics.of(arm)));
    return {
      choose() {
        const leader = winner();
        if (arms === 1) return leader;
        const challenged = random.uniform().ge(parameters.beta);
        if (arms === 2) return select(challenged, int(1).sub(leader), leader);
        const arm = variable(leader);
        rarely(challenged.and(parameters.resamples.gt(0)), () => {
          const tries = variable(0);
          repeatUntil(() => {
            arm.set(winner());
            tries.add(1);
            return arm.get().ne(leader).or(tries.get().ge(parameters.resamples));
          });
        });
        rarely(challenged.and(arm.get().eq(leader)), () => arm.set(rivalOf(leader)));
        return arm.get();
      },
    };
  },
});
