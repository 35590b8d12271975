import { gammaNoises, gammaSpread } from '../kernel/gamma.ts';
import {
  betaLogOdds,
  type Int,
  laneArray,
  pow,
  type Real,
  real,
  type Stream,
  select,
  sqrt,
  when,
} from '../kernel/index.ts';
import { betas, chancesOfLargest, type Densities, normals } from '../kernel/largest.ts';
import { primitive } from '../kernel/symbolic.ts';
import { SettingError } from '../messages/errors.ts';
import type { Arm, ArmStatistics, Term } from '../model/arm-statistics.ts';
import type { Inputs } from '../model/inputs.ts';
import { parameter, type ValuesOf } from '../model/parameters.ts';
import { checkModel, knownSd, type ModelCell, modelOf, modelParameters } from './reward-model.ts';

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

interface PosteriorCell extends ModelCell {
  parameters: ModelCell['parameters'] & Partial<ValuesOf<typeof posteriorParameters>>;
}

type Setup = Inputs<PosteriorCell> & { arms: number; random: Stream; statistics: ArmStatistics };

/** What the definition of a policy with posteriors says of its checks and its first rounds. */
export const bayesian = {
  check(cell: PosteriorCell): void {
    checkModel(cell);
    const { prior } = cell.parameters;
    const bernoulli = modelOf(cell) === 'bernoulli';
    if (prior && 'a' in prior !== bernoulli) {
      const fits = bernoulli ? 'a Bernoulli model takes {a, b}' : 'a Gaussian model takes {mean, sd}';
      throw new SettingError('policy.prior', fits);
    }
  },
  warmup: (cell: PosteriorCell) => (modelOf(cell) === 'bernoulli' ? 0 : 1),
  needsEveryArm: (cell: PosteriorCell) => modelOf(cell) === 'gaussian' && !cell.parameters.prior,
};

const priorValue = ({ input }: Setup, key: string, otherwise: number): Real =>
  input(({ parameters }) => (parameters.prior as Record<string, number> | undefined)?.[key] ?? otherwise);

/** The shapes of an arm's Beta posterior. */
export function betaPosterior(setup: Setup): Record<'a' | 'b', Term> {
  const [a, b] = [priorValue(setup, 'a', 1), priorValue(setup, 'b', 1)];
  return { a: ({ sum }) => sum.add(a), b: ({ n, sum }) => n.sub(sum).add(b) };
}

/** The normal posterior of an arm's mean, under a known standard deviation. */
export function normalPosterior(setup: Setup): Record<'mean' | 'sd', Term> {
  const { statistics, fixed } = setup;
  const sdOf = knownSd(setup);
  if (fixed(({ parameters }) => !parameters.prior)) {
    return { mean: (arm) => arm.mean, sd: statistics.cached((arm) => sdOf(arm.number).mul(arm.inverseRootN)) };
  }
  const [priorMean, priorSd] = [priorValue(setup, 'mean', 0), priorValue(setup, 'sd', 1)];
  function priorShare({ number, n }: Arm): Real {
    const worth = pow(sdOf(number).div(priorSd), 2);
    return select(n.gt(0), worth.div(worth.add(n)), real(1));
  }
  return {
    mean: statistics.cached((arm) =>
      select(arm.n.gt(0), arm.mean.add(priorShare(arm).mul(priorMean.sub(arm.mean))), priorMean),
    ),
    sd: statistics.cached((arm) => priorSd.mul(sqrt(priorShare(arm)))),
  };
}

/** Below a shape of 1 the odds of a Beta draw could underflow, so their logarithm is drawn. */
export const drawsLogOdds = ({ parameters: { prior } }: PosteriorCell): boolean =>
  prior !== undefined && Math.min(...Object.values(prior)) < 1;

/** The odds of a Beta draw, as a ratio of gamma draws: that of their means, times a factor near 1 in float32. */
function betaOddsDraw({ random, statistics }: Setup, shapes: Term[]): Term {
  const dOf = (arm: Arm) => shapes.map((shapeOf) => shapeOf(arm).sub(1 / 3));
  const odds = statistics.cached((arm) => dOf(arm).reduce((x, y) => x.div(y)));
  const spreads = [0, 1].map((i) => statistics.cached((arm) => gammaSpread(dOf(arm)[i]), 'single'));
  const draw = primitive({ draws: true, bounds: () => ({ low: 0, high: Number.MAX_VALUE }) }, (number: Int) => {
    const arm = statistics.of(number);
    const [x, y] = gammaNoises(random, () => dOf(arm).map((d, i) => ({ d, c: spreads[i](arm) })));
    return odds(arm).mul(pow(x.sub(y).div(y.add(1)).real().add(1), 3));
  });
  return (arm) => draw(arm.number);
}

/** Each arm's posterior chance of being the best. */
export interface Chances {
  /** After t rewards. They are integrated again only when t has changed. */
  at(t: Real): (arm: Int) => Real;
  /** Roughly the nanoseconds of that. */
  cost: number;
}

const chancesOfDraws = new WeakMap<object, Chances>();

/** The chance that each arm has the highest value of this index, if it is a `posteriorDraw` for which that is known. */
export const chancesOf = (index: object): Chances | undefined => chancesOfDraws.get(index);

function chancesOfBest({ arms }: Setup, densities: () => Densities): Chances {
  const [chances, knownFor] = [laneArray(arms), laneArray(1)];
  return {
    cost: 100 + 200 * arms,
    at(t) {
      when(knownFor.get().ne(t), () => chancesOfLargest(densities(), chances));
      knownFor.set(0, t);
      // Before any reward the arms are alike.
      return (arm) => select(t.gt(0), chances.get(arm), 1 / arms);
    },
  };
}

/** Draws from an arm's posterior, on some scale that rises with its mean. */
export function posteriorDraw(setup: Setup): Term {
  const { arms, fixed, random, statistics } = setup;
  const ofArm = (term: Term) => (arm: Int) => term(statistics.of(arm));
  if (fixed(modelOf) === 'bernoulli') {
    const { a, b } = betaPosterior(setup);
    if (fixed(drawsLogOdds)) return (arm) => betaLogOdds(random, a(arm), b(arm));
    const draw = betaOddsDraw(setup, [a, b]);
    // Beyond this, rounding would spoil the integral.
    if (fixed(({ parameters }) => Object.values(parameters.prior ?? {}).some((shape) => shape > 1e9))) return draw;
    chancesOfDraws.set(
      draw,
      chancesOfBest(setup, () => betas(ofArm(a), ofArm(b))),
    );
    return draw;
  }
  const { mean, sd } = normalPosterior(setup);
  const draw: Term = (arm) => mean(arm).add(sd(arm).mul(random.normal()));
  chancesOfDraws.set(
    draw,
    chancesOfBest(setup, () => normals(arms, ofArm(mean), ofArm(sd))),
  );
  return draw;
}
