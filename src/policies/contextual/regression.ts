import {
  across,
  dot,
  highest,
  type Int,
  int,
  type LaneArray,
  laneArray,
  loop,
  maths,
  type Play,
  type PolicyCell,
  type PolicySetup,
  parameter,
  type Real,
  real,
  SettingError,
  scratchArray,
  sqrt,
  sumOf,
  type Vector,
  variable,
} from '../../authoring.ts';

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
  const state = (isPerArm(cell) ? cell.arms : 1) * context.dimension * (context.dimension + 2);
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
  cost: (cell: Cell) => ((cell.arms + 3) * maths.square(dimensionOf(cell) + 3)) / 20,
};

/** Given θ̂·x and xᵀV⁻¹x before a reward: θ̂ moves by `step` · V⁻¹x, and then V gains `weight` · xxᵀ. */
export type Likelihood = (reward: Real, mean: Real, variance: Real) => { step: Real; weight: Real };

const leastSquares: Likelihood = (reward, mean, variance) => ({
  step: reward.sub(mean).div(variance.add(1)),
  weight: real(1),
});

/**
 * Ridge regression, one reward at a time. V⁻¹ is kept as U D Uᵀ, with U unit upper triangular and D diagonal, by the
 * O(d²) update of Bierman (1977), "Factorization Methods for Discrete Sequential Estimation". D is only ever scaled by
 * positive ratios, so rounding cannot make a variance negative, as it can in the Sherman–Morrison formula.
 */
export function regression<P extends typeof regressionParameters>(typed: PolicySetup<P>, likelihood = leastSquares) {
  const setup = typed as unknown as PolicySetup<typeof regressionParameters>;
  const { arms, fixed, random } = setup;
  const [d, perArm] = [fixed(dimensionOf), fixed(isPerArm)];
  const models = perArm ? arms : 1;
  const [theta, D, U] = [d, d, d * d].map((length) => laneArray(models * length));
  const [played, projected, gain] = [0, 1, 2].map(() => scratchArray(d));
  const scores = scratchArray(arms);

  const at = (array: LaneArray, arm: Int, j: Int) => (perArm ? arm.mul(array.length / arms).add(j) : j);
  const row =
    (array: LaneArray, arm: Int): Vector =>
    (j) =>
      array.get(at(array, arm, j));
  const inU = (arm: Int, i: Int, j: Int) => at(U, arm, j.mul(d).add(i));
  const mean = (arm: Int, x: Vector) => dot(d, row(theta, arm), x);

  /** xᵀV⁻¹x. It leaves Uᵀx in `projected`. */
  const variance = (arm: Int, x: Vector): Real =>
    sumOf(d, (j) => {
      const f = dot(j, (i) => U.get(inU(arm, i, j)), x, x(j));
      projected.set(j, f);
      return f.mul(f).mul(row(D, arm)(j));
    });

  function learn({ arm, reward, feature }: Play): void {
    across(d, (j) => played.set(j, feature(j)));
    const x: Vector = (j) => played.get(j);
    const { step, weight } = likelihood(reward, mean(arm, x), variance(arm, x));
    const [alpha, inverse] = [variable(1), variable(1)];
    across(d, (j) => {
      const [f, diagonal, earlier] = [projected.get(j), row(D, arm)(j), alpha.get()];
      const [v, lambda] = [diagonal.mul(f), f.mul(weight).mul(inverse.get())];
      alpha.add(f.mul(weight).mul(v));
      inverse.set(real(1).div(alpha.get()));
      D.set(at(D, arm, j), diagonal.mul(earlier).mul(inverse.get()));
      across(j, (i) => {
        const u = U.get(inU(arm, i, j));
        U.set(inU(arm, i, j), u.sub(gain.get(i).mul(lambda)));
        gain.add(i, u.mul(v));
      });
      gain.set(j, v);
    });
    across(d, (j) => theta.add(at(theta, arm, j), gain.get(j).mul(step)));
  }

  /** The arm whose features score highest. */
  function best(feature: (arm: Int, j: Int) => Real, score: (arm: Int, x: Vector) => Real): Int {
    loop(arms, (arm) =>
      scores.set(
        arm,
        score(arm, (j) => feature(arm, j)),
      ),
    );
    return highest(setup, (arm) => scores.get(arm));
  }

  /** Draws θ ~ N(θ̂, scale² V⁻¹), and gives θ·x. Separate models are independent, so there one draw for each arm serves. */
  function sample(scale: Real): (arm: Int, x: Vector) => Real {
    if (perArm) return (arm, x) => mean(arm, x).add(scale.mul(sqrt(variance(arm, x))).mul(random.normal()));
    const drawn = scratchArray(d);
    across(d, (j) => {
      const z = scale.mul(sqrt(D.get(j))).mul(random.normal());
      across(j, (i) => drawn.add(i, U.get(inU(int(0), i, j)).mul(z)));
      drawn.set(j, theta.get(j).add(z));
    });
    return (_, x) => dot(d, (j) => drawn.get(j), x);
  }

  const start = () => loop(D.length, (j) => D.set(j, real(1).div(setup.parameters.ridge)));
  return { start, learn, mean, variance, sample, best };
}
