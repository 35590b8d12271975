/**
 * The leader's chance of not being best, on a grid that a replicate keeps from look to look. Only arms with new rewards
 * are computed again, so this is far quicker than `Largest`. It is also rougher, and serves only to rule a stop out.
 */
import * as maths from '../maths/elementary.ts';
import { normalCdf, normalPdf } from '../maths/normal.ts';
import { logChoose } from './binomial.ts';

const POINTS = 24;
/** In standard deviations of the narrowest posterior: a new grid's step, and the widest that is still trusted. */
const [STEP, WIDEST_STEP] = [0.45, 0.65];
/** In the leader's standard deviations: how far below its mode a new grid is centred, and how far that may drift. */
const [OFFSET, DRIFT] = [1, 1.2];
/** The maximum of many rivals is narrower than any of them. Its distribution function may rise this much in a step. */
const STEEPEST = 0.42;
/** The trapezoid rule errs by far less than these at such steps, and so does `Largest`. */
const [RELATIVE_MARGIN, ABSOLUTE_MARGIN] = [0.005, 1e-4];

/** Each arm's posterior is two numbers: its mean and variance, or the Beta's a and b, which lies over its log odds. */
export abstract class LossGrid {
  protected readonly first: Float64Array;
  protected readonly second: Float64Array;
  /** For each arm, at each point. Only the leader's density and the rivals' distribution functions are summed. */
  protected readonly density: Float64Array;
  protected readonly cdf: Float64Array;
  leader = -1;
  protected start = 0;
  protected step = 0;
  /** The chance that some rival lies above each point, or 0 where the grid is too coarse for it. */
  private readonly beaten = new Float64Array(POINTS);

  constructor(arms: number) {
    [this.first, this.second] = [new Float64Array(arms), new Float64Array(arms)];
    [this.density, this.cdf] = [new Float64Array(arms * POINTS), new Float64Array(arms * POINTS)];
  }

  protected abstract modeOf(first: number, second: number): number;
  protected abstract varianceOf(first: number, second: number): number;
  /** Brings an arm's values from the posterior in `first` and `second`, which is NaN on a new grid, to this one. */
  protected abstract move(arm: number, first: number, second: number): void;
  protected onNewGrid(): void {}

  /** Whether the leader surely loses with more than this chance. Whatever lies off the grid only adds to that. */
  surelyLoses(first: Float64Array, second: Float64Array, leader: number, chance: number): boolean {
    if (!this.suits(first, second, leader)) this.layOut(first, second, leader);
    let rivalsMoved = false;
    for (let arm = 0; arm < first.length; arm++) {
      if (first[arm] === this.first[arm] && second[arm] === this.second[arm]) continue;
      this.move(arm, first[arm], second[arm]);
      this.first[arm] = first[arm];
      this.second[arm] = second[arm];
      rivalsMoved ||= arm !== leader;
    }
    if (rivalsMoved) this.combineRivals();
    const { density, beaten } = this;
    let sum = 0;
    for (let i = 0; i < POINTS; i++) sum += density[leader * POINTS + i] * beaten[i];
    return sum * this.step > chance * (1 + RELATIVE_MARGIN) + ABSOLUTE_MARGIN;
  }

  private suits(first: Float64Array, second: Float64Array, leader: number): boolean {
    if (leader !== this.leader) return false;
    const least = maths.square(this.step / WIDEST_STEP);
    for (let arm = 0; arm < first.length; arm++) {
      if (second[arm] === this.second[arm] && first[arm] === this.first[arm]) continue;
      if (!(this.varianceOf(first[arm], second[arm]) >= least)) return false;
    }
    const lead = this.modeOf(first[leader], second[leader]) - this.start - (this.step * POINTS) / 2;
    return Math.abs(lead / Math.sqrt(this.varianceOf(first[leader], second[leader])) - OFFSET) < DRIFT;
  }

  private layOut(first: Float64Array, second: Float64Array, leader: number): void {
    let least = Number.POSITIVE_INFINITY;
    for (let arm = 0; arm < first.length; arm++) least = Math.min(least, this.varianceOf(first[arm], second[arm]));
    const sd = Math.sqrt(this.varianceOf(first[leader], second[leader]));
    this.leader = leader;
    this.step = STEP * Math.sqrt(least);
    this.start = this.modeOf(first[leader], second[leader]) - OFFSET * sd - (this.step * POINTS) / 2;
    this.first.fill(Number.NaN);
    this.onNewGrid();
  }

  private combineRivals(): void {
    const { cdf, beaten, leader } = this;
    let previous = 1;
    let steepest = 0;
    for (let i = 0; i < POINTS; i++) {
      const own = leader * POINTS + i;
      let below = 1;
      for (let at = i; at < own; at += POINTS) below *= cdf[at];
      for (let at = own + POINTS; at < cdf.length; at += POINTS) below *= cdf[at];
      beaten[i] = 1 - below;
      if (below - previous > steepest) steepest = below - previous;
      previous = below;
    }
    if (steepest > STEEPEST) beaten.fill(0);
  }
}

const [REACH, PIECES_PER_SD] = [7, 128];
let normalTables: Float64Array[] | undefined;

const tabulate = (curve: (z: number) => number) =>
  Float64Array.from({ length: 2 * REACH * PIECES_PER_SD + 2 }, (_, i) => curve(i / PIECES_PER_SD - REACH));

export class NormalLossGrid extends LossGrid {
  protected modeOf(mean: number): number {
    return mean;
  }

  protected varianceOf(_: number, variance: number): number {
    return variance;
  }

  protected move(arm: number, mean: number, variance: number): void {
    normalTables ??= [tabulate(normalCdf), tabulate(normalPdf)];
    const leads = arm === this.leader;
    const table = normalTables[Number(leads)];
    const values = leads ? this.density : this.cdf;
    const inverseSd = 1 / Math.sqrt(variance);
    const scale = leads ? inverseSd : 1;
    const stride = this.step * inverseSd * PIECES_PER_SD;
    const last = table.length - 2;
    let place = ((this.start - mean) * inverseSd + REACH) * PIECES_PER_SD;
    for (let at = arm * POINTS, end = at + POINTS; at < end; at++, place += stride) {
      const piece = place | 0;
      if (place > 0 && place < last)
        values[at] = scale * (table[piece] + (place - piece) * (table[piece + 1] - table[piece]));
      else values[at] = Number(place > 0 && !leads);
    }
  }
}

/** Up to this many new rewards are quicker taken one at a time. */
const MOST_STEPS = 32;

/** For whole shapes. */
export class BetaLossGrid extends LossGrid {
  /** The rate at each point, 1 minus it, and their logarithms. */
  private readonly rates = new Float64Array(POINTS);
  private readonly rests = new Float64Array(POINTS);
  private readonly logRests = new Float64Array(POINTS);

  protected modeOf(a: number, b: number): number {
    return maths.log(a / b);
  }

  protected varianceOf(a: number, b: number): number {
    return (a + b) / (a * b);
  }

  protected override onNewGrid(): void {
    for (let i = 0; i < POINTS; i++) {
      const odds = maths.exp(this.start + i * this.step);
      this.rates[i] = odds / (1 + odds);
      this.rests[i] = 1 / (1 + odds);
      this.logRests[i] = -maths.log1p(odds);
    }
  }

  protected move(arm: number, toA: number, toB: number): void {
    let a = this.first[arm];
    let b = this.second[arm];
    if (toA >= a && toB >= b && toA - a + toB - b <= MOST_STEPS) {
      for (; a < toA; a++) this.learn(arm, this.rates, (a + b) / a, -1 / a);
      for (; b < toB; b++) this.learn(arm, this.rests, (a + b) / b, 1 / b);
    } else this.compute(arm, toA, toB);
  }

  /** The recurrences of the incomplete beta function in one shape. */
  private learn(arm: number, likelihood: Float64Array, growth: number, shift: number): void {
    const { density, cdf } = this;
    for (let i = 0, at = arm * POINTS; i < POINTS; i++, at++) {
      cdf[at] += shift * density[at];
      density[at] *= growth * likelihood[i];
    }
  }

  private compute(arm: number, a: number, b: number): void {
    const logConstant = logChoose(a + b - 1, a) + maths.log(a);
    for (let i = 0, at = arm * POINTS; i < POINTS; i++, at++) {
      const density = maths.exp(a * (this.start + i * this.step) + (a + b) * this.logRests[i] + logConstant);
      const [rate, rest] = [this.rates[i], this.rests[i]];
      this.density[at] = density;
      if (arm === this.leader) continue;
      this.cdf[at] =
        rate * b < rest * a ? lowerTail(a, b, rate, rest, density) : 1 - lowerTail(b, a, rest, rate, density);
    }
  }
}

/** The chance that Beta(a, b) lies below a rate under its mean: that of a or more successes in a + b − 1 trials. */
function lowerTail(a: number, b: number, rate: number, rest: number, density: number): number {
  const odds = rate / rest;
  let sum = 0;
  for (let k = 1, term = density / (a * rest); term > 1e-12; k++) {
    sum += term;
    term *= (odds * (b - k)) / (a + k);
  }
  return sum;
}
