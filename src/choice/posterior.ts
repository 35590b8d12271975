import { gammaNoises, gammaSpread } from '../kernel/gamma.ts';
import { betaLogOdds, pow, type Real, real, type Stream, select, sqrt } from '../kernel/index.ts';
import { SettingError } from '../messages/errors.ts';
import type { Arm, ArmStatistics } from '../model/arm-statistics.ts';
import type { Inputs } from '../model/inputs.ts';
import { parameter, type ValuesOf } from '../model/parameters.ts';
import { checkModel, knownSd, type ModelSetting, modelOf, modelParameters } from './reward-model.ts';

const shape = (doc: string) => parameter.number({ doc, min: 1e-100, max: 1e15 });

export const posteriorParameters = {
  ...modelParameters,
  prior: parameter.oneOf(
    [
      parameter.object({ a: shape('Prior successes'), b: shape('Prior failures') }, { doc: 'Beta(a, b)' }),
      parameter.object(
        {
          mean: parameter.number({ doc: 'Prior mean', min: -1e100, max: 1e100 }),
          sd: parameter.number({ doc: 'Prior standard deviation', min: 1e-100, max: 1e100 }),
        },
        { doc: 'N(mean, sd²)' },
      ),
    ],
    { doc: "The prior of each arm's mean; Beta(1, 1) or flat if left out", optional: true },
  ),
};

export interface PosteriorSetting extends ModelSetting {
  parameters: ValuesOf<typeof posteriorParameters>;
}

export function checkPosterior(setting: PosteriorSetting): void {
  checkModel(setting);
  const { prior } = setting.parameters;
  const bernoulli = modelOf(setting) === 'bernoulli';
  if (prior && 'a' in prior !== bernoulli) {
    const fits = bernoulli ? 'a Bernoulli model takes {a, b}' : 'a Gaussian model takes {mean, sd}';
    throw new SettingError('policy.prior', fits);
  }
}

/** Whether an arm has a posterior before its first reward. */
export const hasPrior = (setting: PosteriorSetting): boolean =>
  modelOf(setting) === 'bernoulli' || setting.parameters.prior !== undefined;

type Setup = Inputs<PosteriorSetting> & { arms: number; random: Stream; statistics: Pick<ArmStatistics, 'cached'> };

export const priorValue = ({ input }: Inputs<PosteriorSetting>, key: string, otherwise: number): Real =>
  input(({ parameters }) => (parameters.prior as Record<string, number> | undefined)?.[key] ?? otherwise);

function betaSampler(setup: Setup): (arm: Arm) => Real {
  const { random, statistics, fixed } = setup;
  const [priorA, priorB] = [priorValue(setup, 'a', 1), priorValue(setup, 'b', 1)];
  const shapes = [({ sum }: Arm) => sum.add(priorA), ({ n, sum }: Arm) => n.sub(sum).add(priorB)];
  if (fixed(({ parameters: { prior } }) => prior !== undefined && Math.min(...Object.values(prior)) < 1)) {
    return (arm) => betaLogOdds(random, shapes[0](arm), shapes[1](arm));
  }
  const dOf = (arm: Arm) => shapes.map((shapeOf) => shapeOf(arm).sub(1 / 3));
  const odds = statistics.cached((arm) => dOf(arm).reduce((a, b) => a.div(b)));
  const spreads = [0, 1].map((i) => statistics.cached((arm) => gammaSpread(dOf(arm)[i]), 'single'));
  return (arm) => {
    const [a, b] = gammaNoises(random, () => dOf(arm).map((d, i) => ({ d, c: spreads[i](arm) })));
    return odds(arm).mul(pow(a.sub(b).div(b.add(1)).real().add(1), 3));
  };
}

function normalSampler(setup: Setup): (arm: Arm) => Real {
  const { random, statistics, fixed } = setup;
  const sdOf = knownSd(setup);
  if (!fixed(hasPrior)) {
    const spread = statistics.cached((arm) => sdOf(arm.number).mul(arm.inverseRootN));
    return (arm) => arm.mean.add(spread(arm).mul(random.normal()));
  }
  const [priorMean, priorSd] = [priorValue(setup, 'mean', 0), priorValue(setup, 'sd', 1)];
  const priorShare = ({ number, n }: Arm) => {
    const worth = sdOf(number).div(priorSd).mul(sdOf(number).div(priorSd));
    return select(n.gt(0), worth.div(worth.add(n)), real(1));
  };
  const centre = statistics.cached((arm) =>
    select(arm.n.gt(0), arm.mean.add(priorShare(arm).mul(priorMean.sub(arm.mean))), priorMean),
  );
  const spread = statistics.cached((arm) => priorSd.mul(sqrt(priorShare(arm))));
  return (arm) => centre(arm).add(spread(arm).mul(random.normal()));
}

/**
 * Draws from an arm's posterior, on some scale that rises with its mean. A policy with statistics of its own passes
 * `statistics: { cached: (term) => term }` and its own view of an arm.
 */
export const posteriorSampler = (setup: Setup): ((arm: Arm) => Real) =>
  setup.fixed(modelOf) === 'bernoulli' ? betaSampler(setup) : normalSampler(setup);
