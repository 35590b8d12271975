import { when } from './control.ts';
import { gammas, withShapes } from './gamma.ts';
import { abs, exp, floor, log, logPositive, max, min, sqrt } from './math.ts';
import { repeatUntil, variable } from './memory.ts';
import type { Stream } from './random.ts';
import { logGamma, stirlingError } from './special.ts';
import { primitive } from './symbolic.ts';
import { type Bool, type Int, type Real, real } from './value.ts';

/** A candidate, a quick test that accepts most, and the exact test for the others. */
interface Proposal {
  value: Real;
  surely: Bool;
  accepted(): Bool;
}

export function byRejection(propose: () => Proposal): Real {
  const draw = variable(0);
  repeatUntil(() => {
    const { value, surely, accepted } = propose();
    const done = variable(surely);
    when(surely.not(), () => done.set(accepted()));
    draw.set(value);
    return done.get();
  });
  return draw.get();
}

export const chiSquareDraw = (random: Stream, freedom: Real): Real =>
  withShapes([freedom.mul(0.5)], ([half], raised) => {
    const draw = variable(gammas(random, raised)[0].mul(2));
    when(half.lt(1), () => draw.set(max(draw.get().mul(exp(logPositive(random.uniform()).div(half))), 1e-300)));
    return draw.get();
  });

/** For a mean of at least 10: Hörmann (1993), "The transformed rejection method for generating Poisson random variables". */
function largePoisson(random: Stream, mean: Real): Real {
  const b = sqrt(mean).mul(2.53).add(0.931);
  const a = b.mul(0.02483).sub(0.059);
  return byRejection(() => {
    const [u, v] = [random.uniform().sub(0.5), random.uniform()];
    const edge = real(0.5).sub(abs(u));
    const k = floor(a.mul(2).div(edge).add(b).mul(u).add(mean).add(0.43));
    return {
      value: k,
      surely: edge.ge(0.07).and(real(0.9277).sub(v).mul(b.sub(2)).ge(3.6224)),
      accepted() {
        const hat = real(1.1328)
          .div(b.sub(3.4))
          .add(1.1239)
          .div(a.div(edge.mul(edge)).add(b));
        // By Stirling's formula, in a ratio that keeps its digits at large means.
        const next = max(k, 0).add(1);
        const logMass = next
          .sub(0.5)
          .mul(logPositive(mean.div(next)))
          .add(next.sub(mean))
          .sub(logPositive(mean.mul(2 * Math.PI)).mul(0.5))
          .sub(stirlingError(next));
        return k.ge(0).and(logPositive(v.mul(hat)).le(logMass));
      },
    };
  });
}

/** From here a Poisson distribution is within 1e-6 of a normal one, and its masses lose their digits. */
const NORMAL_FROM = 1e10;

export function poissonDraw(random: Stream, mean: Real): Real {
  const count = variable(-1);
  when(mean.ge(NORMAL_FROM), () => count.set(floor(mean.add(sqrt(mean).mul(random.normal())).add(0.5))));
  when(mean.ge(10).and(mean.lt(NORMAL_FROM)), () => count.set(largePoisson(random, mean)));
  when(mean.lt(10), () => {
    const [left, mass] = [variable(random.uniform()), variable(exp(mean.neg()))];
    repeatUntil(() => {
      count.add(1);
      left.add(mass.get().neg());
      mass.set(mass.get().mul(mean.div(count.get().add(1))));
      return left.get().le(0);
    });
  });
  return count.get();
}

function bitCount(word: Int): Int {
  const pairs = word.sub(word.shr(1).and(0x55555555));
  const nibbles = pairs.and(0x33333333).add(pairs.shr(2).and(0x33333333));
  return nibbles.add(nibbles.shr(4)).and(0x0f0f0f0f).mul(0x01010101).shr(24);
}

/** Rounds a normal that is a little wider than the binomial, and rejects what it has too much of. */
function manyTosses(random: Stream, tosses: Real): Real {
  // At a distance d from h = tosses / 2 the mass has fallen by ∏ (1 − d² / (h + k)²) over k ≥ 1, which lies between
  // exp(−d² / (h + 1)) and exp(−d² / ((h + ½) (1 − d² / (h + 1)²))).
  const half = tosses.mul(0.5);
  const variance = half.add(1).mul(0.5);
  const widening = sqrt(variance).mul(0.5);
  const [spread, margin] = [sqrt(variance.add(widening)), real(1 / 8).div(widening)];
  const outer = half.add(1).mul(half.add(1));
  return byRejection(() => {
    const [z, u] = [random.normal(), random.uniform()];
    const heads = floor(half.add(spread.mul(z)).add(0.5));
    const squared = heads.sub(half).mul(heads.sub(half));
    const allowance = z.mul(z).mul(0.5).sub(margin);
    const room = allowance
      .add(1)
      .sub(u)
      .mul(half.add(0.5))
      .mul(max(outer.sub(squared), 0));
    return {
      value: heads,
      surely: squared.mul(outer).lt(room),
      accepted() {
        const logFactorial = (k: Real) => logGamma(max(k, 0).add(1));
        const fall = logFactorial(half)
          .mul(2)
          .sub(logFactorial(heads))
          .sub(logFactorial(tosses.sub(heads)));
        return heads
          .ge(0)
          .and(heads.le(tosses))
          .and(log(u).le(fall.add(allowance)));
      },
    };
  });
}

/** Up to 32 tosses for each of these are the bits of a random word. */
const COUNTED_WORDS = [0, 1, 2, 3];

/** The bits of a word that stand for tosses, as a real so that an index can keep it. */
const tossMask = (tosses: Real, word: number): Real =>
  exp(min(max(tosses.sub(32 * word), 0), 32).mul(Math.LN2)).sub(1 + 2 ** 31);

function countHeads(random: Stream, tosses: Real, ...masks: Real[]): Real {
  const heads = variable(0);
  const few = tosses.le(32 * COUNTED_WORDS.length);
  when(few.not(), () => heads.set(manyTosses(random, tosses)));
  for (const word of COUNTED_WORDS) {
    when(few.and(tosses.gt(32 * word)), () => {
      const mask = masks[word].int().xor(2 ** 31);
      heads.add(bitCount(random.word().and(mask)).real());
    });
  }
  return heads.get();
}

/** The heads among tosses of a fair coin. */
export function headsDraw(random: Stream, tosses: Real): Real {
  const draw = primitive({ draws: true }, (...operands: [Real, ...Real[]]) => countHeads(random, ...operands));
  return draw(tosses, ...COUNTED_WORDS.map((word) => tossMask(tosses, word)));
}
