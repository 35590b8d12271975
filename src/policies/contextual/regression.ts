import {
  highest,
  type Int,
  loop,
  maths,
  type PolicyCell,
  type PolicySetup,
  parameter,
  type Real,
  type Round,
  real,
  SettingError,
  scratchArray,
  sqrt,
} from '../../authoring.ts';
import { denseModels } from './dense.ts';
import { diagonalModels } from './diagonal.ts';
import type { Likelihood, Models, Score } from './models.ts';

/** The most numbers that one replicate's models may hold. */
const MAX_STATE = 5_000_000;

export const regressionParameters = {
  ridge: parameter.number({ doc: 'V starts as `ridge` · I', default: 1, min: 1e-12, max: 1e100 }),
  weights: parameter.choice(['shared', 'per-arm'], {
    doc: 'One θ for all arms, or one for each; by default per-arm where all arms show the same context',
    optional: true,
  }),
};

type Cell = PolicyCell<typeof regressionParameters>;

const dimensionOf = ({ rewards }: Cell): number => rewards.context?.dimension ?? 0;
const isPerArm = ({ parameters: { weights }, rewards }: Cell): boolean =>
  weights ? weights === 'per-arm' : rewards.context?.common === true;
const isDiagonal = ({ rewards: { context } }: Cell): boolean => Boolean(context?.common && context.oneHot);

export function checkContext(cell: Cell): void {
  const { context } = cell.rewards;
  if (!context) {
    throw new SettingError(
      'policy.type',
      'this policy needs features, and the environment shows none; use a contextual one, such as linear',
    );
  }
  if (context.common && !isPerArm(cell)) {
    throw new SettingError(
      'policy.weights',
      'all arms show the same context here, so shared weights cannot tell them apart; use per-arm',
    );
  }
  const state = (isPerArm(cell) ? cell.arms : 1) * context.dimension * (isDiagonal(cell) ? 2 : context.dimension + 2);
  if (state > MAX_STATE) {
    throw new SettingError(
      'policy',
      `its models take ${state} numbers, and the limit is ${MAX_STATE}; use fewer arms or features`,
    );
  }
}

/** What the policies that regress on a context have in common. */
export const regressionPolicy = {
  warmup: 0,
  check: checkContext,
  cost: (cell: Cell) =>
    isDiagonal(cell)
      ? 20 + 4 * cell.arms + dimensionOf(cell) / 2
      : ((cell.arms + 3) * maths.square(dimensionOf(cell) + 3)) / 20,
};

const leastSquares: Likelihood = (reward, mean, variance) => ({
  step: reward.sub(mean).div(variance.add(1)),
  weight: real(1),
});

/** Ridge regression of rewards on contexts, one reward at a time. */
export function regression<P extends typeof regressionParameters>(typed: PolicySetup<P>, likelihood = leastSquares) {
  const setup = typed as unknown as PolicySetup<typeof regressionParameters>;
  const { arms, fixed, random, parameters } = setup;
  const design = { d: fixed(dimensionOf), perArm: fixed(isPerArm), ridge: parameters.ridge, likelihood };
  // A policy only hands a context back to the models, so it need not know the form.
  const models = (fixed(isDiagonal) ? diagonalModels : denseModels)(setup, design) as Models<unknown>;
  const { start, learn, mean, variance } = models;
  const scores = scratchArray(arms);

  /** The arm whose features score highest. */
  function best(feature: Round['feature'], score: Score<unknown>): Int {
    const contextOf = models.contexts(feature);
    loop(arms, (arm) => scores.set(arm, score(arm, contextOf(arm))));
    return highest(setup, (arm) => scores.get(arm));
  }

  /** Draws θ ~ N(θ̂, scale² V⁻¹), and gives θ·x. Separate models are independent, so there one draw for each arm serves. */
  const sample = (scale: Real): Score<unknown> =>
    models.sampleShared?.(scale) ??
    ((arm, x) => mean(arm, x).add(scale.mul(sqrt(variance(arm, x))).mul(random.normal())));

  return { start, learn, mean, variance, sample, best };
}
