import {
  each,
  exp,
  greatest,
  type Int,
  int,
  type LaneArray,
  laneArray,
  loop,
  min,
  type Real,
  rarely,
  real,
  select,
  splitPass,
  variable,
  when,
} from '../kernel/index.ts';
import { reinterpret } from '../kernel/value.ts';
import * as maths from '../maths/elementary.ts';
import type { Play } from '../model/policy.ts';

/** A weight for each arm, to draw arms in proportion. Sums are always formed anew, so they never drift. */
export interface Weights {
  get(arm: Int): Real;
  total(): Real;
  set(arm: Int, weight: Real): void;
  setAll(weightOf: (arm: Int) => Real): void;
  /** The arm at this share of the total, for a uniform share. */
  draw(share: Real): Int;
}

const SCANNED_UP_TO = 16;

function runningSums(arms: number): Weights {
  const [weights, sums] = [laneArray(arms), laneArray(arms)];
  const accumulate = () => {
    const sum = variable(0);
    each(arms, (arm) => {
      sum.add(weights.get(arm));
      sums.set(arm, sum.get());
    });
  };
  return {
    get: (arm) => weights.get(arm),
    total: () => sums.get(arms - 1),
    set(arm, weight) {
      weights.set(arm, weight);
      splitPass();
      accumulate();
    },
    setAll(weightOf) {
      loop(arms, (arm) => weights.set(arm, weightOf(arm)));
      accumulate();
    },
    draw(share) {
      const [target, passed] = [share.mul(sums.get(arms - 1)), variable(int(0))];
      each(arms - 1, (arm) => passed.set(passed.get().sub(reinterpret('int', sums.get(arm).le(target)))));
      return passed.get();
    },
  };
}

/** Node 1 is the root, node i has children 2i and 2i + 1, and the arms are the leaves. */
function sumTree(arms: number): Weights {
  const depth = Math.ceil(maths.log2(arms));
  const leaves = 1 << depth;
  const sums: LaneArray = laneArray(2 * leaves);
  return {
    get: (arm) => sums.get(arm.add(leaves)),
    total: () => sums.get(1),
    set(arm, weight) {
      const [node, sum] = [variable(arm.add(leaves)), variable(weight)];
      each(depth, () => {
        sums.set(node.get(), sum.get());
        sum.add(sums.get(node.get().xor(1)));
        node.set(node.get().shr(1));
      });
      sums.set(1, sum.get());
    },
    setAll(weightOf) {
      loop(arms, (arm) => sums.set(arm.add(leaves), weightOf(arm)));
      loop(leaves - 1, (back) => {
        const node = int(leaves - 1).sub(back);
        sums.set(node, sums.get(node.shl(1)).add(sums.get(node.shl(1).add(1))));
      });
    },
    draw(share) {
      const [node, target] = [variable(int(1)), variable(share.mul(sums.get(1)))];
      each(depth, () => {
        const left = sums.get(node.get().shl(1));
        const right = left.le(target.get());
        target.set(target.get().sub(select(right, left, real(0))));
        node.set(node.get().shl(1).sub(reinterpret('int', right)));
      });
      return min(node.get().sub(leaves), arms - 1);
    },
  };
}

export const armWeights = (arms: number): Weights => (arms <= SCANNED_UP_TO ? runningSums(arms) : sumTree(arms));

/** Exponential weights are rescaled before their logarithms pass this. */
const RESCALE_AT = 200;

/** Weights that start equal and are multiplied by exponentials, and never overflow. */
export function exponentialWeights(arms: number) {
  const [logWeights, weights] = [laneArray(arms), armWeights(arms)];
  function rescale(): void {
    const top = greatest(arms, (arm) => logWeights.get(arm));
    weights.setAll((arm) => exp(logWeights.add(arm, top.neg())));
  }
  return {
    start: () => weights.setAll(() => real(1)),
    draw: weights.draw,
    /** The arm's weight over the total. */
    share: (arm: Int) => weights.get(arm).div(weights.total()),
    multiplyByExp(arm: Int, exponent: Real): void {
      const logWeight = logWeights.add(arm, exponent);
      splitPass();
      weights.set(arm, exp(logWeight));
      when(logWeight.gt(RESCALE_AT).or(weights.total().lt(maths.exp(-RESCALE_AT))), rescale);
    },
  };
}

/** Passes on gain / chance, the unbiased estimate of what the arm played would gain, unless that is 0. */
export function importanceWeighted(play: Play, gain: Real, use: (estimate: Real) => void): void {
  rarely(gain.ne(0), () => use(gain.div(play.chance)));
}
