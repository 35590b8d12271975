import { type Int, int, laneArray, loop, placeOfOne, real } from '../../authoring.ts';
import type { Design, Models, Setup } from './models.ts';

/**
 * A regression for each arm on a common one-hot context. Then xxᵀ is diagonal and so is V, and a reward changes one
 * element of θ̂ and one of V⁻¹. A context is given as the place of its 1.
 */
export function diagonalModels({ arms }: Setup, { d, ridge, likelihood }: Design): Models<Int> {
  const [theta, D] = [laneArray(d * arms), laneArray(d * arms)];
  const at = (arm: Int, hot: Int) => hot.mul(arms).add(arm);
  return {
    start: () => loop(D.length, (j) => D.set(j, real(1).div(ridge))),
    learn({ arm, reward, feature }) {
      const place = at(arm, placeOfOne(d, feature));
      const variance = D.get(place);
      const { step, weight } = likelihood(reward, theta.get(place), variance);
      D.set(place, variance.mul(real(1).div(weight.mul(variance).add(1))));
      theta.add(place, variance.mul(step));
    },
    contexts(feature) {
      const hot = placeOfOne(d, (j) => feature(int(0), j));
      return () => hot;
    },
    mean: (arm, hot) => theta.get(at(arm, hot)),
    variance: (arm, hot) => D.get(at(arm, hot)),
  };
}
