import {
  type Arm,
  armWeights,
  definePolicy,
  each,
  exp,
  laneArray,
  max,
  parameter,
  rarely,
  real,
  select,
} from '../authoring.ts';
import { initialParameter, warmupUnlessInitial } from '../choice/estimate.ts';
import * as maths from '../maths/elementary.ts';

/** The weights' total stays within this factor of 1. */
const HEADROOM = 1e200;

export default definePolicy({
  type: 'softmax',
  summary: 'Each arm with probability proportional to exp(m / `temperature`)',
  source: 'Luce (1959), Individual Choice Behavior; Cesa-Bianchi and others (2017), Boltzmann exploration done right',
  parameters: {
    temperature: parameter.number({ doc: 'On the scale of the rewards; lower is greedier', default: 0.1, above: 0 }),
    ...initialParameter,
  },
  warmup: warmupUnlessInitial,
  cost: ({ arms }) => 5 + maths.log2(arms),
  trace({ arms, parameters: { temperature, initial }, statistics, random }) {
    // Weights are relative to an estimate that was the best not long ago.
    const [weights, anchor] = [armWeights(arms), laneArray(1)];
    const estimate = ({ n, mean }: Arm) => select(n.gt(0), mean, initial ?? Number.NEGATIVE_INFINITY);
    const weight = (arm: Arm) => exp(estimate(arm).sub(anchor.get()).div(temperature));

    statistics.onChange((arm) => {
      weights.set(arm.number, weight(arm));
      rarely(
        weights
          .total()
          .gt(HEADROOM)
          .or(weights.total().lt(1 / HEADROOM)),
        () => {
          anchor.set(0, Number.NEGATIVE_INFINITY);
          each(arms, (other) => anchor.set(0, max(anchor.get(), estimate(statistics.of(other)))));
          weights.setAll((other) => weight(statistics.of(other)));
        },
      );
    });
    return {
      start() {
        anchor.set(0, initial ?? 0);
        weights.setAll(() => real(initial ? 1 : 0));
      },
      choose: () => weights.draw(random.uniform()),
    };
  },
});
