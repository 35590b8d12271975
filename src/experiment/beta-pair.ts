import * as maths from '../maths/elementary.ts';
import { logChoose } from './binomial.ts';

/**
 * The posterior probability that the first rate is below the second, given s successes in n trials of each. Both are
 * order statistics of uniforms, so this is a hypergeometric tail (Altham, 1969). The sum ends once it reaches `enough`.
 */
export function betaBelow(s1: number, n1: number, s2: number, n2: number, enough = 1): number {
  // Sum the tail whose terms fall.
  if ((s1 + 0.5) * (n2 + 1) < (s2 + 0.5) * (n1 + 1)) return 1 - betaBelow(s2, n2, s1, n1);
  let term = maths.exp(logChoose(n1 + 1, s1 + 1) + logChoose(n2 + 1, s2) - logChoose(n1 + n2 + 2, s1 + s2 + 1));
  let sum = term;
  for (let k = 0; sum < enough && term > sum * 1e-11; k++) {
    term *= ((n1 - s1 - k) * (s2 - k)) / ((s1 + k + 2) * (n2 - s2 + k + 2));
    sum += term;
  }
  return sum;
}

const logBeta = (a: number, b: number): number => -logChoose(a + b - 1, a) - maths.log(a);

/** Up to this many new rewards are quicker taken one at a time. */
const MOST_STEPS = 8;
/** Far more than the recurrences drift by. */
const MARGIN = 1e-6;

/**
 * Follows the chance that Beta(a, b) lies below Beta(c, d), for whole shapes. A reward changes it by a known term:
 * Cook (2005), "Exact calculation of beta inequalities".
 */
export class BetaPair {
  private a = Number.NaN;
  private b = Number.NaN;
  private c = Number.NaN;
  private d = Number.NaN;
  /** At most the chance. */
  private below = 0.5;
  /** B(a + c, b + d) / (B(a, b) B(c, d)) */
  private overlap = 0.5;

  /** Starts from these shapes, and a chance that is at most the true one. */
  start(a: number, b: number, c: number, d: number, below: number): void {
    this.a = a;
    this.b = b;
    this.c = c;
    this.d = d;
    this.below = below;
    this.overlap = maths.exp(logBeta(a + c, b + d) - logBeta(a, b) - logBeta(c, d));
  }

  /** Whether these shapes are near enough to follow, and the chance at them is surely above this one. */
  surelyBelow(toA: number, toB: number, toC: number, toD: number, chance: number): boolean {
    let { a, b, c, d } = this;
    const grown = toA >= a && toB >= b && toC >= c && toD >= d;
    if (!grown || toA + toB + toC + toD - (a + b + c + d) > MOST_STEPS) return false;
    for (; a < toA; a++) this.learn(-1 / a, ((a + c) * (a + b)) / (a * (a + b + c + d)));
    for (; b < toB; b++) this.learn(1 / b, ((b + d) * (a + b)) / (b * (a + b + c + d)));
    for (; c < toC; c++) this.learn(1 / c, ((a + c) * (c + d)) / (c * (a + b + c + d)));
    for (; d < toD; d++) this.learn(-1 / d, ((b + d) * (c + d)) / (d * (a + b + c + d)));
    this.a = a;
    this.b = b;
    this.c = c;
    this.d = d;
    return this.below > chance + MARGIN;
  }

  private learn(shift: number, growth: number): void {
    this.below += shift * this.overlap;
    this.overlap *= growth;
  }
}
