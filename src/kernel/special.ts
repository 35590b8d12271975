import * as maths from '../maths/elementary.ts';
import { abs, exp, logPositive, polynomial, sqrt } from './math.ts';
import { repeatUntil, variable } from './memory.ts';
import { normalUpperQuantile } from './normal-quantile.ts';
import { primitive } from './symbolic.ts';
import { type Real, real } from './value.ts';

const STIRLING_SERIES = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188];

/** ln Γ(x) for 0 < x < 1e40, by Stirling's series at x + 6, to about 1e-11. */
export function logGamma(x: Real): Real {
  const shifted = x.add(6);
  const inverse = real(1).div(shifted);
  const series = inverse.mul(polynomial(inverse.mul(inverse), STIRLING_SERIES)).add(maths.log(2 * Math.PI) / 2);
  const skipped = [1, 2, 3, 4, 5].reduce((product, k) => product.mul(x.add(k)), x);
  return shifted.sub(0.5).mul(logPositive(shifted)).sub(shifted).add(series).sub(logPositive(skipped));
}

/** The first terms of Stieltjes's continued fraction for the error of Stirling's formula. */
const STIELTJES = [1 / 12, 1 / 30, 53 / 210, 195 / 371, 22999 / 22737, 29944523 / 19733142, 109535241009 / 48264275462];

/** Its numerator, and its denominator over x, as polynomials in x². */
const [STIRLING_ABOVE, STIRLING_BELOW] = STIELTJES.reduceRight(
  ([above, below], term) => [below.map((c) => term * c), [0, ...below].map((c, i) => c + (above[i] ?? 0))],
  [[0], [1]],
).map((coefficients) => coefficients.filter((c) => c !== 0));

/** ln Γ(x) less Stirling's formula, within 2e-5 from x = 1 and 1e-9 from 3. */
export function stirlingError(x: Real): Real {
  const squared = x.mul(x);
  return polynomial(squared, STIRLING_ABOVE).div(x.mul(polynomial(squared, STIRLING_BELOW)));
}

/**
 * x^a (1 − x)^b / (B(a, b) I_x(a, b)), for x up to about the mean. It is the continued fraction of Didonato and
 * Morris (1992), "Significant digit computation of the incomplete beta function ratios", by Lentz's method.
 */
function betaHazard(x: Real, a: Real, b: Real): Real {
  const slack = a.sub(a.add(b).mul(x)).add(1);
  const first = a.mul(slack).div(a.add(1));
  const [value, above, below, step] = [variable(first), variable(first), variable(0), variable(1)];
  repeatUntil(() => {
    const m = step.get();
    const odd = a.add(m.mul(2)).sub(1);
    const shared = m.mul(b.sub(m)).mul(x).div(odd);
    const numerator = shared.mul(a.add(m).sub(1)).mul(a.add(b).add(m).sub(1)).mul(x).div(odd);
    const denominator = m.add(shared).add(
      a
        .add(m)
        .mul(slack.add(m.mul(real(2).sub(x))))
        .div(odd.add(2)),
    );
    above.set(denominator.add(numerator.div(above.get())));
    below.set(real(1).div(denominator.add(numerator.mul(below.get()))));
    const factor = above.get().mul(below.get());
    value.set(value.get().mul(factor));
    step.add(1);
    return abs(factor.sub(1)).gt(1e-10).not();
  });
  return value.get();
}

/** The odds x / (1 − x) of the x that Beta(a, b) exceeds with this probability, which is at most ½. */
export function betaUpperOdds(a: Real, b: Real, tail: Real): Real {
  const target = logPositive(tail)
    .add(logGamma(a))
    .add(logGamma(b))
    .sub(logGamma(a.add(b)));
  const spread = sqrt(a.add(b).div(a.mul(b)));
  const logOdds = variable(logPositive(a.div(b)).add(normalUpperQuantile(tail).mul(spread)));
  // The log of the tail is concave in the log odds, so Newton's method converges from any start.
  repeatUntil(() => {
    const rest = real(1).div(exp(logOdds.get()).add(1));
    const hazard = betaHazard(rest, b, a);
    const excess = a
      .mul(logOdds.get())
      .add(a.add(b).mul(logPositive(rest)))
      .sub(logPositive(hazard))
      .sub(target);
    logOdds.add(excess.div(hazard));
    return abs(excess).gt(1e-4).not();
  });
  return exp(logOdds.get());
}

/** That x itself. */
export const betaUpperQuantile = primitive(
  { bounds: () => ({ low: 0, high: 1, nan: true }), slopes: () => [1, -1, -1], costly: true },
  (a: Real, b: Real, tail: Real) => {
    const odds = betaUpperOdds(a, b, tail);
    return odds.div(odds.add(1));
  },
);
