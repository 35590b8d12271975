import {
  abs,
  armWeights,
  checkBoundedRewards,
  definePolicy,
  each,
  type Int,
  laneArray,
  max,
  min,
  parameter,
  rangeScale,
  real,
  repeatUntil,
  sqrt,
  toUnit,
  variable,
} from '../authoring.ts';

export default definePolicy({
  type: 'tsallis-inf',
  summary:
    'p = 4 / (η (L − x))², with η = `rate` / √(t + 1) and x such that Σp = 1. L grows by (1 − reward) / p, with p as it was when the arm was chosen',
  source: 'Zimmert and Seldin (2021), Tsallis-INF: an optimal algorithm for stochastic and adversarial bandits',
  parameters: {
    rate: parameter.number({ doc: 'The first learning rate', default: 2, min: 1e-50, max: 1e50 }),
    scale: rangeScale(1e-100),
  },
  check: (cell) => checkBoundedRewards(cell, 'use gradient or softmax, which take any rewards'),
  warmup: 0,
  cost: ({ arms }) => 10 + 3 * arms,
  trace(setup) {
    const { arms, parameters, random } = setup;
    const unit = toUnit(setup);
    // `offset` is η (least L − x) / 2, which lies between 1 and √K and moves little from one round to the next.
    const [losses, weights, offset] = [laneArray(arms), armWeights(arms), laneArray(1)];
    return {
      start() {
        offset.set(0, Math.sqrt(arms));
        weights.setAll(() => real(1));
      },
      choose: () => weights.draw(random.uniform()),
      chance: (arm) => weights.get(arm).div(weights.total()),
      learn({ arm, reward, chance }, { t }) {
        losses.add(arm, real(1).sub(unit(reward)).div(max(chance, 1e-100)));
        const least = variable(Number.POSITIVE_INFINITY);
        each(arms, (other) => least.set(min(least.get(), losses.get(other))));
        const halfRate = parameters.rate.div(sqrt(t.add(1)).mul(2));
        const rootP = (other: Int) => real(1).div(losses.get(other).sub(least.get()).mul(halfRate).add(offset.get()));
        // Newton's method on 1 / √Σp, which is concave and nearly straight.
        repeatUntil(() => {
          const [squares, cubes] = [variable(0), variable(0)];
          each(arms, (other) => {
            const root = rootP(other);
            squares.add(root.mul(root));
            cubes.add(root.mul(root).mul(root));
          });
          const excess = sqrt(squares.get()).sub(1);
          offset.set(0, max(offset.get().add(excess.mul(squares.get()).div(cubes.get())), 1));
          return abs(excess).gt(1e-4).not();
        });
        weights.setAll((other) => {
          const root = rootP(other);
          return root.mul(root);
        });
      },
    };
  },
});
