import {
  abs,
  each,
  exp,
  greatest,
  type Int,
  int,
  laneArray,
  logPositive,
  loop,
  max,
  min,
  polynomial,
  type Real,
  rarely,
  real,
  select,
  splitPass,
  variable,
} from '../kernel/index.ts';
import { reinterpret } from '../kernel/value.ts';

const SMALL_MOVE = 1 / 3;
/**
 * (exp(x) − 1) / x for a small move x: Taylor's series, with its next term economised by Chebyshev's T₅. In float32 it
 * gives each move within 1e-6 of itself, which is finer than the noise of rewards is drawn.
 */
const SERIES = [1, 1 / 2 - 5 / 16 / 81 / 720, 1 / 6, 1 / 24 + 5 / 4 / 9 / 720, 1 / 120];
/** The weights' total stays within this factor of 1. */
const HEADROOM = 1e20;
/** No weight is set below the exponential of this. What a preference has beyond it is kept apart. */
const LOWEST = -300;
const LONGEST_BLOCK = 12;

/**
 * Preferences H that start equal, to draw arms with probabilities p ∝ exp(H). Only exp(H) is kept: a step moves most
 * preferences so little that a short series renews their weights. These are summed in blocks, for the draw.
 */
export function softmaxPreferences(arms: number) {
  const blocks = Math.ceil(arms / Math.min(LONGEST_BLOCK, Math.max(4, Math.sqrt(arms))));
  const size = Math.ceil(arms / blocks);
  const [weights, deficits] = [laneArray(blocks * size), laneArray(arms)];
  const [sums, total, heaviest] = [laneArray(blocks), laneArray(1), laneArray(1)];

  function renew(weightOf: (old: Real) => Real): void {
    const [all, most] = [variable(0), variable(0)];
    loop(blocks, (block) => {
      const [first, sum] = [block.mul(size), variable(0)];
      each(size, (i) => {
        const weight = weightOf(weights.get(first.add(i)));
        weights.set(first.add(i), weight);
        sum.add(weight);
      });
      sums.set(block, sum.get());
      all.add(sum.get());
      most.set(max(most.get(), sum.get()));
    });
    total.set(0, all.get());
    heaviest.set(0, most.get());
  }

  /** Each H gains `pull` times its weight, and the arm's gains `push` too, however large these are. */
  function moveFar(arm: Int, push: Real, pull: Real): void {
    const top = greatest(arms, (other) => {
      const weight = weights.get(other);
      return deficits.add(other, logPositive(weight).add(pull.mul(weight).add(select(other.eq(arm), push, 0))));
    });
    loop(arms, (other) => {
      const preference = deficits.get(other).sub(top);
      weights.set(other, exp(max(preference, LOWEST)));
      deficits.set(other, min(preference.sub(LOWEST), 0));
    });
    renew((weight) => weight);
  }

  /** How many of the terms fit below the target, and what is left of it. */
  function pass(count: number, termAt: (k: Int) => Real, target: Real): [Int, Real] {
    const [sum, passed, below] = [variable(0), variable(int(0)), variable(0)];
    each(count, (k) => {
      sum.add(termAt(k));
      const fits = sum.get().le(target);
      passed.set(passed.get().sub(reinterpret('int', fits)));
      below.set(max(below.get(), select(fits, sum.get(), 0)));
    });
    return [passed.get(), target.sub(below.get())];
  }

  return {
    start() {
      loop(arms, (arm) => weights.set(arm, 1));
      renew((weight) => weight);
    },
    /** The arm at this share of the total, for a uniform share. */
    draw(share: Real): Int {
      const [block, rest] = pass(blocks - 1, (k) => sums.get(k), share.mul(total.get()));
      const first = block.mul(size);
      return min(first.add(pass(size - 1, (i) => weights.get(first.add(i)), rest)[0]), arms - 1);
    },
    /** Moves every H by `push` · ([it is this arm] − p), along the gradient of the arm's ln p. */
    ascend(arm: Int, push: Real): void {
      const pull = push.div(total.get()).neg();
      const isSmall = abs(pull.mul(heaviest.get()))
        .le(SMALL_MOVE)
        .and(abs(push).le(1))
        .and(min(total.get(), real(1).div(total.get()), weights.get(arm).mul(1e60)).gt(1 / HEADROOM));
      const [smallPush, smallPull] = [select(isSmall, push, 0), select(isSmall, pull, 0)];
      renew((weight) => {
        const x = smallPull.single().mul(weight.single());
        return weight.add(weight.mul(x.mul(polynomial(x, SERIES)).real()));
      });
      splitPass();
      const gain = weights.get(arm).mul(exp(smallPush).sub(1));
      weights.add(arm, gain);
      total.add(0, gain);
      const block = arm.real().add(0.5).div(size).sub(0.5).int();
      heaviest.set(0, max(heaviest.get(), sums.add(block, gain)));
      rarely(isSmall.not(), () => moveFar(arm, push, pull));
    },
  };
}
