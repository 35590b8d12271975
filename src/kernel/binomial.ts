import { when } from './control.ts';
import { abs, exp, floor, logPositive, max, min, sqrt } from './math.ts';
import { repeatUntil, variable } from './memory.ts';
import type { Stream } from './random.ts';
import { byRejection } from './samplers.ts';
import { stirlingError } from './special.ts';
import { type Real, real, select } from './value.ts';

/** For n p of at least 10: BTRS, of Hörmann (1993), "The generation of binomial random variates". */
function transformedRejection(random: Stream, uniform: () => Real, n: Real, p: Real): Real {
  const q = real(1).sub(p);
  const sd = sqrt(n.mul(p).mul(q));
  const b = sd.mul(2.53).add(1.15);
  const a = b.mul(0.0248).add(p.mul(0.01)).sub(0.0873);
  return byRejection(() => {
    const [u, v] = [uniform().sub(0.5), random.uniform()];
    const edge = real(0.5).sub(abs(u));
    const k = floor(a.mul(2).div(edge).add(b).mul(u).add(n.mul(p)).add(0.5));
    return {
      value: k,
      surely: edge.ge(0.07).and(real(0.92).sub(v).mul(b).ge(4.2)),
      accepted() {
        // The mass at k over that at the mode, by Stirling's formula, in ratios that keep their digits at any n.
        const [mode, within] = [floor(n.add(1).mul(p)), min(max(k, 0), n)];
        const [m1, k1, restM, restK] = [mode, within, n.sub(mode), n.sub(within)].map((x) => x.add(1));
        const logRatio = mode
          .add(0.5)
          .mul(logPositive(m1.div(k1)))
          .add(restM.sub(0.5).mul(logPositive(restM.div(restK))))
          .add(within.sub(mode).mul(logPositive(p.mul(restK).div(q.mul(k1)))))
          .add(stirlingError(m1).add(stirlingError(restM)).sub(stirlingError(k1)).sub(stirlingError(restK)));
        const hat = real(5.1)
          .div(b)
          .add(2.83)
          .mul(sd)
          .div(a.div(edge.mul(edge)).add(b));
        return k.eq(within).and(logPositive(v.mul(hat)).le(logRatio));
      },
    };
  });
}

/** Inversion, which walks up the masses from 0. */
function fewSuccesses(uniform: Real, n: Real, p: Real): Real {
  const odds = p.div(real(1).sub(p));
  // Below 1e-5, 1 - p has lost digits that the series keeps.
  const logFailure = select(p.lt(1e-5), p.mul(p.mul(0.5).add(1)).neg(), logPositive(real(1).sub(p)));
  const [k, left, mass] = [variable(-1), variable(uniform), variable(exp(n.mul(logFailure)))];
  repeatUntil(() => {
    k.add(1);
    left.add(mass.get().neg());
    mass.set(mass.get().mul(odds.mul(n.sub(k.get())).div(k.get().add(1))));
    return left.get().gt(0).and(mass.get().gt(1e-18)).not();
  });
  return k.get();
}

/** The successes among n trials. */
export function binomialDraw(random: Stream, n: Real, chance: Real): Real {
  const p = min(chance, real(1).sub(chance));
  const [mean, rarer] = [n.mul(p), variable(0)];
  // Failures are counted from the other end, so that the same luck gives like results on both sides of ½.
  function uniform(): Real {
    const u = random.uniform();
    return select(chance.gt(0.5), real(1).sub(u), u);
  }
  when(mean.ge(10), () => rarer.set(transformedRejection(random, uniform, n, p)));
  when(mean.gt(0).and(mean.lt(10)), () => rarer.set(fewSuccesses(uniform(), n, p)));
  return select(chance.gt(0.5), n.sub(rarer.get()), rarer.get());
}
