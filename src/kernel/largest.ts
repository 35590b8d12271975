/** The chance that each of some independent normal or Beta variables is the largest, within 1e-5. */
import * as maths from '../maths/elementary.ts';
import { loop, when } from './control.ts';
import { exp, logPositive, max, min, sqrt } from './math.ts';
import { greatest, type LaneArray, repeatUntil, scratchArray, variable } from './memory.ts';
import { singleExp } from './single.ts';
import { stirlingError } from './special.ts';
import { type Bool, type Int, type Real, real, type Single, select } from './value.ts';

/** Densities on one axis, each given by three numbers, about as wide as its `scale`, and negligible outside an interval. */
export interface Densities {
  describe(i: Int): { terms: Real[]; scale: Real; low: Real; high: Real; step: Real };
  /** The logarithm of a density at x times √(2π) of its scale, and its first two derivatives. */
  at(x: Real): (terms: Real[]) => Real[];
}

/** A normal variable lies this many standard deviations above its mean with a chance of 3e-7. */
const REACH = 5;

export function normals(count: number, meanOf: (i: Int) => Real, sdOf: (i: Int) => Real): Densities {
  // Every variable that can be the largest reaches this point, so from here even the narrowest keeps its digits.
  const origin = greatest(count, (i) => meanOf(i).sub(sdOf(i).mul(REACH)));
  return {
    describe(i) {
      // A variable without noise becomes a narrow peak.
      const [mean, sd] = [meanOf(i).sub(origin), max(sdOf(i), 1e-140)];
      const reach = sd.mul(REACH);
      return {
        terms: [mean, real(1).div(sd), real(0)],
        scale: sd,
        low: mean.sub(reach),
        high: mean.add(reach),
        step: sd,
      };
    },
    at:
      (x) =>
      ([mean, inverseSd]) => {
        const z = mean.sub(x).mul(inverseSd);
        return [z.mul(z).mul(-0.5), z.mul(inverseSd), inverseSd.mul(inverseSd).neg()];
      },
  };
}

/** `stirlingError` by way of x + 1, where it is far closer. Above 100 that step would only add rounding. */
function closerError(x: Real): Real {
  const isSmall = x.lt(100);
  const error = variable(stirlingError(select(isSmall, x.add(1), x)));
  when(isSmall, () =>
    error.add(
      x
        .add(0.5)
        .mul(logPositive(x.add(1).div(x)))
        .sub(1),
    ),
  );
  return error.get();
}

/** For shapes of at least 1. They are taken on the axis of log odds, where they are smooth. */
export function betas(aOf: (i: Int) => Real, bOf: (i: Int) => Real): Densities {
  return {
    describe(i) {
      const [a, b] = [aOf(i), bOf(i)];
      const [n, mode, scale] = [a.add(b), logPositive(a.div(b)), sqrt(a.add(b).div(a.mul(b)))];
      // ln(1 / B(a, b)) by Stirling's formula, whose large terms then cancel as those of the density do.
      const constant = n
        .mul(logPositive(n.div(b)))
        .sub(a.mul(mode))
        .add(closerError(n).sub(closerError(a)).sub(closerError(b)));
      // The smaller a shape, the heavier the tail on its side and the steeper the other.
      const reach = (shape: Real) => real(11).div(sqrt(shape)).add(REACH).mul(scale);
      const step = scale.div(real(1.2).div(min(a, b)).add(1));
      return { terms: [a, n, constant], scale, low: mode.sub(reach(a)), high: mode.add(reach(b)), step };
    },
    at(x) {
      const odds = exp(x);
      const [softplus, rate] = [logPositive(odds.add(1)), odds.div(odds.add(1))];
      const bend = rate.mul(rate.sub(1));
      return ([a, n, constant]) => [a.mul(x).sub(n.mul(softplus)).add(constant), a.sub(n.mul(rate)), n.mul(bend)];
    },
  };
}

/** What an end of a step of length h gives to its integral, by Hermite's rule of order 6. `side` is 1 for the lower end. */
function hermite(h: Single, side: 1 | -1): (derivatives: Single[]) => Single {
  const squared = h.mul(h);
  const weights = [h.mul(0.5), squared.mul(side / 10), squared.mul(h).mul(1 / 120)];
  return (derivatives) => derivatives.map((value, order) => value.mul(weights[order])).reduce((a, b) => a.add(b));
}

/**
 * Integrates each density times the others' distribution functions, from the top down. Those functions are integrated
 * on the way, so a point costs one exponential for each variable, and it ends once some variable is surely above it.
 * Only the logarithms of densities need float64. The rest is in units of the longer step at a point, which suits float32.
 */
export function chancesOfLargest(densities: Densities, chances: LaneArray): void {
  const count = chances.length;
  const reals = () => [0, 1, 2].map(() => scratchArray(count));
  const singles = () => [0, 1, 2].map(() => scratchArray(count, 'single'));
  const [terms, [highs, steps, peaks], density, [below, sums]] = [reals(), reals(), singles(), singles()];
  const [zero, one] = [real(0).single(), real(1).single()];
  // The largest of many variables is narrower than each.
  const fineness = 1 / (1.15 + maths.log(count) / 2.5);
  const [x, end, lastStep] = [variable(-Infinity), variable(-Infinity), variable(0)];
  loop(count, (i) => {
    const described = densities.describe(i);
    for (const [k, term] of described.terms.entries()) terms[k].set(i, term);
    highs.set(i, described.high);
    steps.set(i, described.step.mul(fineness));
    peaks.set(i, real(1 / Math.sqrt(2 * Math.PI)).div(described.scale));
    below.set(i, 1);
    sums.set(i, 0);
    x.set(max(x.get(), described.high));
    end.set(max(end.get(), described.low));
  });

  function integrateStep(): Bool {
    const here = x.get();
    // A long step stops just short of a density that lies ahead.
    const next = greatest(count, (i) => min(here.sub(steps.get(i)), highs.get(i).add(steps.get(i).mul(0.01))));
    const unit = max(lastStep.get(), here.sub(next));
    const [arriving, leaving] = [
      hermite(lastStep.get().div(unit).single(), 1),
      hermite(here.sub(next).div(unit).single(), -1),
    ];
    const logDensity = densities.at(here);
    // `all` is the product of the distribution functions, and `slope` and `bend` the derivatives of its logarithm.
    const [all, slope, bend] = [variable(one), variable(zero), variable(zero)];
    loop(count, (i) => {
      const [value, first, second] = logDensity(terms.map((array) => array.get(i)));
      const [rise, curve] = [first.mul(unit).single(), second.mul(unit.mul(unit)).single()];
      const f = singleExp(value.single()).mul(peaks.get(i).mul(unit).single());
      const isReached = here.lt(highs.get(i));
      const derivatives = [f, f.mul(rise), f.mul(rise.mul(rise).add(curve))].map((part) => select(isReached, part, 0));
      const cdf = max(below.get(i).sub(arriving(derivatives)), 1e-7);
      const ratios = derivatives.map((derivative) => derivative.mul(one.div(cdf)));
      for (const [k, ratio] of ratios.entries()) density[k].set(i, ratio);
      below.set(i, cdf);
      all.set(all.get().mul(cdf));
      slope.add(ratios[0]);
      bend.add(ratios[1].sub(ratios[0].mul(ratios[0])));
    });
    loop(count, (i) => {
      const [r, r1, r2] = density.map((array) => array.get(i));
      const [others, othersBend] = [slope.get().sub(r), bend.get().sub(r1).add(r.mul(r))];
      const second = r2.add(r1.mul(others).mul(2)).add(r.mul(others.mul(others).add(othersBend)));
      const integrand = [r, r1.add(r.mul(others)), second];
      sums.add(i, all.get().mul(arriving(integrand).add(leaving(integrand))));
      below.set(i, below.get(i).mul(one.sub(leaving([r, r1, r2]))));
    });
    x.set(next);
    lastStep.set(here.sub(next));
    return here.gt(end.get()).and(all.get().gt(1e-6)).not();
  }

  const rivals = variable(-1);
  loop(count, (i) => rivals.add(highs.get(i).gt(end.get()).real()));
  when(rivals.get().gt(0), () => repeatUntil(integrateStep));
  loop(count, (i) =>
    chances.set(i, select(rivals.get().gt(0), max(sums.get(i).real(), 0), highs.get(i).gt(end.get()).real())),
  );
}
