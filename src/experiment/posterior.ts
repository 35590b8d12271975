/**
 * Stops when an arm's posterior probability of being best passes a threshold above one half, under flat priors.
 *
 * That probability is at most the least of the arm's pairwise chances, and at least their product, since they all rise
 * with its own draw. Only a threshold between the two needs an integral.
 */

import { logGamma } from '../maths/beta.ts';
import * as maths from '../maths/elementary.ts';
import { normalCdf, normalQuantile } from '../maths/normal.ts';
import type { Rewards } from '../model/facts.ts';
import { Largest } from './largest.ts';
import { knownSds, leader, NO_ARM, type Rule, type Sample, successes, varianceOfMean } from './sample.ts';

export function posteriorRule(rewards: Rewards, threshold: number): Rule {
  const { arms } = rewards;
  if (rewards.model === 'bernoulli') return betaRule(arms, threshold);
  return normalRule(arms, threshold, knownSds(rewards));
}

const CUTS = [1.5, 0, -1, -2].map((z) => ({ z, below: normalCdf(z) }));

function normalRule(arms: number, threshold: number, sds?: ArrayLike<number>): Rule {
  const leastScore = normalQuantile(threshold);
  const largest = new Largest('normal', arms);
  const variance = new Float64Array(arms);
  const score = new Float64Array(arms);

  /** The leader loses whenever its draw is below a point that some rival's is above. With many arms this often settles it. */
  function surelyFails({ mean }: Sample, best: number): boolean {
    let loses = 0;
    let noneAbovePrevious = 1;
    for (const { z, below } of CUTS) {
      const lead = z * Math.sqrt(variance[best]);
      let noneAbove = 1;
      for (let arm = 0; arm < arms; arm++) {
        if (arm !== best) noneAbove *= normalCdf((mean[best] - mean[arm] + lead) / Math.sqrt(variance[arm]));
      }
      loses += below * (noneAbovePrevious - noneAbove);
      if (loses > 1 - threshold) return true;
      noneAbovePrevious = noneAbove;
    }
    return false;
  }

  return (sample) => {
    const best = leader(sample);
    if (best === NO_ARM) return NO_ARM;
    variance[best] = varianceOfMean(sample, best, sds);
    for (let arm = 0; arm < arms; arm++) {
      if (arm === best) continue;
      variance[arm] = varianceOfMean(sample, arm, sds);
      score[arm] = (sample.mean[best] - sample.mean[arm]) / Math.sqrt(variance[best] + variance[arm]);
      if (!(score[arm] > leastScore)) return NO_ARM;
    }
    let product = 1;
    let widest = 0;
    for (let arm = 0; arm < arms; arm++) {
      if (arm !== best) product *= normalCdf(score[arm]);
      widest = Math.max(widest, Math.sqrt(variance[arm]));
    }
    if (product > threshold) return best;
    if (surelyFails(sample, best)) return NO_ARM;
    for (let arm = 0; arm < arms; arm++) {
      // An arm without noise becomes a narrow peak.
      const sd = Math.max(Math.sqrt(variance[arm]) / widest, 1e-9);
      largest.setNormal(arm, (sample.mean[arm] - sample.mean[best]) / widest, sd);
    }
    return largest.probability(best) > threshold ? best : NO_ARM;
  };
}

/** A log-concave variable exceeds its mean with at most this probability (Grünbaum, 1960). */
const MOST_ABOVE_MEAN = 1 - 1 / Math.E;

function betaRule(arms: number, threshold: number): Rule {
  const largest = new Largest('beta', arms);
  // Small samples often land exactly on a threshold such as 0.95, and rounding must not decide those.
  const allowed = (1 - threshold) * (1 - 1e-9);

  function passes(sample: Sample, best: number): boolean {
    const { n } = sample;
    let product = 1;
    for (let arm = 0; arm < arms; arm++) {
      if (arm === best) continue;
      const loses = betaBelow(successes(sample, best), n[best], successes(sample, arm), n[arm], allowed);
      if (loses >= allowed) return false;
      product *= 1 - loses;
    }
    if (arms === 2 || 1 - product < allowed) return true;
    for (let arm = 0; arm < arms; arm++) {
      largest.setBeta(arm, 1 + successes(sample, arm), 1 + n[arm] - successes(sample, arm));
    }
    return largest.probability(best) > threshold;
  }

  return (sample) => {
    let best = 0;
    let highest = 0;
    for (let arm = 0; arm < arms; arm++) {
      if (threshold < MOST_ABOVE_MEAN && passes(sample, arm)) return arm;
      const mean = (sample.n[arm] * sample.mean[arm] + 1) / (sample.n[arm] + 2);
      if (mean > highest) {
        best = arm;
        highest = mean;
      }
    }
    return passes(sample, best) ? best : NO_ARM;
  };
}

const logFactorials = new Float64Array(1 << 16);

function logFactorial(k: number): number {
  if (k < 2) return 0;
  if (k >= logFactorials.length) return logGamma(k + 1);
  logFactorials[k] ||= logGamma(k + 1);
  return logFactorials[k];
}

const logChoose = (n: number, k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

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
