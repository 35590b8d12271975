import { logBeta } from '../maths/beta.ts';
import * as maths from '../maths/elementary.ts';

const STEPS_PER_SCALE = 3;
const NORMAL_REACH = 6;

/** Independent normal or Beta variables, and the probability that one of them is the largest, to about 1e-5. */
export class Largest {
  private readonly family: 'normal' | 'beta';
  /** Mean and precision, or the Beta's a and b. A Beta is integrated over its log-odds, where it is smooth. */
  private readonly first: Float64Array;
  private readonly second: Float64Array;
  private readonly logConstant: Float64Array;
  /** Where each density is not negligible, and the step it needs there. */
  private readonly start: Float64Array;
  private readonly end: Float64Array;
  private readonly step: Float64Array;
  /** At the last point of the integration. */
  private readonly density: Float64Array;
  private readonly slope: Float64Array;
  private readonly bend: Float64Array;
  private readonly cdf: Float64Array;

  constructor(family: 'normal' | 'beta', size: number) {
    this.family = family;
    this.first = new Float64Array(size);
    this.second = new Float64Array(size);
    this.logConstant = new Float64Array(size);
    this.start = new Float64Array(size);
    this.end = new Float64Array(size);
    this.step = new Float64Array(size);
    this.density = new Float64Array(size);
    this.slope = new Float64Array(size);
    this.bend = new Float64Array(size);
    this.cdf = new Float64Array(size);
  }

  setNormal(index: number, mean: number, sd: number): void {
    this.first[index] = mean;
    this.second[index] = 1 / (sd * sd);
    this.logConstant[index] = maths.log(sd * Math.sqrt(2 * Math.PI));
    this.start[index] = mean - NORMAL_REACH * sd;
    this.end[index] = mean + NORMAL_REACH * sd;
    this.step[index] = sd / STEPS_PER_SCALE;
  }

  /** Needs a and b of at least 1. The smaller they are, the heavier the tails of the log-odds. */
  setBeta(index: number, a: number, b: number): void {
    const mode = maths.log(a / b);
    const scale = Math.sqrt(1 / a + 1 / b);
    this.first[index] = a;
    this.second[index] = b;
    this.logConstant[index] = logBeta(a, b);
    this.start[index] = mode - (NORMAL_REACH + 9 / Math.sqrt(a)) * scale;
    this.end[index] = mode + (NORMAL_REACH + 9 / Math.sqrt(b)) * scale;
    this.step[index] = scale / (STEPS_PER_SCALE + 4 / Math.min(a, b));
  }

  /**
   * Integrates the chosen density times the others' distribution functions. Those are integrated in the same pass, so
   * a point costs one exponential for each variable. Both rules are Hermite's two-point ones; the inner takes second
   * derivatives too, since its errors add up over the variables.
   */
  probability(chosen: number): number {
    const { first, second, logConstant, start, end, step, density, slope, bend, cdf } = this;
    const isBeta = this.family === 'beta';
    const relevantFrom = start[chosen];
    let x = relevantFrom;
    for (let i = 0; i < cdf.length; i++) if (end[i] > relevantFrom) x = Math.min(x, start[i]);
    density.fill(0);
    cdf.fill(0);

    let total = 0;
    let last = 0;
    let lastSlope = 0;
    for (let h = 0; x - h < end[chosen]; x += h) {
      const logFailure = isBeta ? -maths.log1p(maths.exp(x)) : 0;
      const rate = isBeta ? maths.exp(x + logFailure) : 0;
      let product = 1;
      let productSlope = 0;
      let nextStep = end[chosen] - x + step[chosen];
      for (let i = 0; i < cdf.length; i++) {
        if (x < start[i]) {
          nextStep = Math.min(nextStep, start[i] - x + step[i] / 2);
          product = productSlope = 0;
        } else if (x < end[i] && end[i] > relevantFrom) {
          const logSlope = isBeta ? first[i] - (first[i] + second[i]) * rate : (first[i] - x) * second[i];
          const log = isBeta ? first[i] * x + (first[i] + second[i]) * logFailure : (logSlope * (x - first[i])) / 2;
          const f = maths.exp(log - logConstant[i]);
          const logBend = isBeta ? -(first[i] + second[i]) * rate * (1 - rate) : -second[i];
          const fSlope = f * logSlope;
          const fBend = f * (logSlope * logSlope + logBend);
          if (density[i] > 0) {
            cdf[i] += h * ((density[i] + f) / 2 + h * ((slope[i] - fSlope) / 10 + (h * (bend[i] + fBend)) / 120));
          }
          density[i] = f;
          slope[i] = fSlope;
          bend[i] = fBend;
          nextStep = Math.min(nextStep, step[i]);
          productSlope = i === chosen ? productSlope * f + product * slope[i] : productSlope * cdf[i] + product * f;
          product *= i === chosen ? f : cdf[i];
        } else if (i === chosen) return total;
      }
      // The step into a narrow density may be long, and holds no mass.
      if (last > 0) total += (h / 2) * (last + product) + ((h * h) / 12) * (lastSlope - productSlope);
      last = product;
      lastSlope = productSlope;
      h = nextStep;
    }
    return total;
  }
}
