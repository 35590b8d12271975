import {
  across,
  dot,
  type Int,
  int,
  type LaneArray,
  laneArray,
  loop,
  type Play,
  type Real,
  real,
  scratchArray,
  select,
  sqrt,
  sumOf,
  type Vector,
  variable,
} from '../../authoring.ts';
import type { Design, Models, Setup } from './models.ts';

/**
 * Ridge regression, one reward at a time. V⁻¹ is kept as U D Uᵀ, with U unit upper triangular and D diagonal, by the
 * O(d²) update of Bierman (1977), "Factorization Methods for Discrete Sequential Estimation". D is only ever scaled by
 * positive ratios, so rounding cannot make a variance negative, as it can in the Sherman–Morrison formula.
 */
export function denseModels(setup: Setup, { d, perArm, ridge, likelihood }: Design): Models<Vector> {
  const { arms, random } = setup;
  const models = perArm ? arms : 1;
  const [theta, D, U] = [d, d, d * d].map((length) => laneArray(models * length));
  const [played, projected, gain] = [0, 1, 2].map(() => scratchArray(d));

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
      // Rounding must not move what the reward says nothing of, or it would break ties.
      D.set(at(D, arm, j), select(f.eq(0), diagonal, diagonal.mul(earlier).mul(inverse.get())));
      across(j, (i) => {
        const u = U.get(inU(arm, i, j));
        U.set(inU(arm, i, j), u.sub(gain.get(i).mul(lambda)));
        gain.add(i, u.mul(v));
      });
      gain.set(j, v);
    });
    across(d, (j) => theta.add(at(theta, arm, j), gain.get(j).mul(step)));
  }

  function sampleShared(scale: Real): (arm: Int, x: Vector) => Real {
    const drawn = scratchArray(d);
    across(d, (j) => {
      const z = scale.mul(sqrt(D.get(j))).mul(random.normal());
      across(j, (i) => drawn.add(i, U.get(inU(int(0), i, j)).mul(z)));
      drawn.set(j, theta.get(j).add(z));
    });
    return (_, x) => dot(d, (j) => drawn.get(j), x);
  }

  const start = () => loop(D.length, (j) => D.set(j, real(1).div(ridge)));
  return {
    start,
    learn,
    mean,
    variance,
    sampleShared: perArm ? undefined : sampleShared,
    contexts: (feature) => (arm) => (j) => feature(arm, j),
  };
}
