import * as maths from '../maths/elementary.ts';
import { normalQuantile } from '../maths/normal.ts';
import { tTwoSided } from '../maths/student.ts';
import type { Rewards } from '../model/environment.ts';
import { type Sample, successes } from './sample.ts';

/** The textbook tests and intervals, which assume that the sample sizes were fixed in advance. */
export interface Textbook {
  /** The rewards an arm needs for a test or an interval. */
  fewest: number;
  /** The absolute statistic of an arm against the first; 0 with too few rewards or no variance. */
  statistic(sample: Sample, arm: number): number;
  /** Whether any arm differs from the first: two-sided, with Bonferroni's correction. */
  rejects(sample: Sample): boolean;
  /** Whether the interval of an arm that has enough rewards holds `truth`. */
  covers(sample: Sample, arm: number, truth: number): boolean;
}

/** The squared statistic of the pooled two-proportion test. */
function pooledSquare(s1: number, n1: number, s2: number, n2: number): number {
  const spread = n1 * n2 * (s1 + s2) * (n1 + n2 - s1 - s2);
  return spread > 0 ? ((n1 + n2) * maths.square(s1 * n2 - s2 * n1)) / spread : 0;
}

/** The pooled two-proportion test and Wilson's (1927) interval. */
function proportions(alpha: number, arms: number): Textbook {
  const z = -normalQuantile(alpha / 2);
  const critical = -normalQuantile(alpha / 2 / (arms - 1));
  const statistic = (sample: Sample, arm: number) =>
    Math.sqrt(pooledSquare(successes(sample, arm), sample.n[arm], successes(sample, 0), sample.n[0]));
  return {
    fewest: 1,
    statistic,
    rejects(sample) {
      for (let arm = 1; arm < arms; arm++) if (statistic(sample, arm) > critical) return true;
      return false;
    },
    // The interval is the set of rates that the score test accepts.
    covers: (sample, arm, truth) =>
      maths.square(successes(sample, arm) - sample.n[arm] * truth) <= z * z * sample.n[arm] * truth * (1 - truth),
  };
}

/** Welch's (1947) test and Student's interval. A t quantile exceeds the normal one, which settles most cases cheaply. */
function means(alpha: number, arms: number): Textbook {
  const level = alpha / (arms - 1);
  const z = -normalQuantile(alpha / 2);
  const leastCritical = -normalQuantile(level / 2);

  function statistic({ n, mean, variance }: Sample, arm: number): number {
    if (n[arm] < 2 || n[0] < 2) return 0;
    const spread = variance[arm] / n[arm] + variance[0] / n[0];
    return spread > 0 ? Math.abs(mean[arm] - mean[0]) / Math.sqrt(spread) : 0;
  }

  function freedom({ n, variance }: Sample, arm: number): number {
    const share = variance[arm] / n[arm] / (variance[arm] / n[arm] + variance[0] / n[0]);
    return 1 / (maths.square(share) / (n[arm] - 1) + maths.square(1 - share) / (n[0] - 1));
  }

  return {
    fewest: 2,
    statistic,
    rejects(sample) {
      for (let arm = 1; arm < arms; arm++) {
        const t = statistic(sample, arm);
        if (t > leastCritical && tTwoSided(t, freedom(sample, arm)) < level) return true;
      }
      return false;
    },
    covers({ n, mean, variance }, arm, truth) {
      const error = Math.abs(mean[arm] - truth);
      const se = Math.sqrt(variance[arm] / n[arm]);
      if (se === 0) return error <= 1e-9 * Math.abs(truth);
      return error <= z * se || tTwoSided(error / se, n[arm] - 1) >= alpha;
    },
  };
}

export const textbook = ({ model, arms }: Rewards, alpha: number): Textbook =>
  (model === 'bernoulli' ? proportions : means)(alpha, arms);
