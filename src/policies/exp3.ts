import {
  armWeights,
  definePolicy,
  exp,
  exploreOrDraw,
  greatest,
  type Int,
  laneArray,
  parameter,
  rarely,
  real,
  splitPass,
  when,
} from '../authoring.ts';
import * as maths from '../maths/elementary.ts';
import { isUndisturbed } from '../model/timing.ts';

/** Weights are rescaled before their logarithms pass this. */
const RESCALE_AT = 200;

export default definePolicy({
  type: 'exp3',
  summary: 'p = (1 − `gamma`) · w / Σw + `gamma` / K, and ln w grows by `gamma` · reward / (K p)',
  source: 'Auer, Cesa-Bianchi, Freund and Schapire (2002), The nonstochastic multiarmed bandit problem',
  parameters: {
    gamma: parameter.number({
      doc: 'The share of exploration; by default min(1, √(K ln K / ((e − 1) T)))',
      optional: true,
      above: 0,
      max: 1,
    }),
  },
  warmup: 0,
  cost: ({ arms }) => maths.log2(arms),
  trace({ arms, fixed, input, random }) {
    const gamma = input(
      ({ parameters, horizon }) =>
        parameters.gamma ?? Math.min(1, Math.sqrt((arms * maths.log(arms)) / ((Math.E - 1) * horizon))),
    );
    const [logWeights, weights] = [laneArray(arms), armWeights(arms)];

    /** The arm's chance, times the total weight. */
    const shareOf = (arm: Int) => real(1).sub(gamma).mul(weights.get(arm)).add(gamma.div(arms).mul(weights.total()));

    function rescale(): void {
      const top = greatest(arms, (arm) => logWeights.get(arm));
      weights.setAll((arm) => exp(logWeights.add(arm, top.neg())));
    }

    return {
      start: () => weights.setAll(() => real(1)),
      choose: () => exploreOrDraw({ arms, random }, gamma, weights),
      chance: (arm) => shareOf(arm).div(weights.total()),
      learn({ arm, reward, chance }) {
        rarely(reward.ne(0), () => {
          // Where nothing has changed since the choice, its chance need not be kept in every round.
          const [share, whole] = fixed(isUndisturbed) ? [shareOf(arm), weights.total()] : [chance, 1];
          const logWeight = logWeights.add(arm, gamma.div(arms).mul(reward).mul(whole).div(share));
          splitPass();
          weights.set(arm, exp(logWeight));
          when(logWeight.gt(RESCALE_AT).or(weights.total().lt(maths.exp(-RESCALE_AT))), rescale);
        });
      },
    };
  },
});
