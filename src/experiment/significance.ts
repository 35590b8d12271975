import * as maths from '../maths/elementary.ts';
import { normalQuantile } from '../maths/normal.ts';
import { tTwoSided } from '../maths/student.ts';
import type { Rewards } from '../model/facts.ts';
import { type Sample, successes } from './sample.ts';

export interface TestSettings {
  alpha: number;
  /** The index of the arm that the others are compared with. */
  control: number;
}

export type Finding = 'better' | 'worse' | 'undecided';

/** The textbook tests and intervals, which assume that the sample sizes were fixed in advance. */
export interface Textbook {
  /** The rewards an arm needs for a test or an interval. */
  fewest: number;
  /** Of an arm against the control, and positive if the arm is ahead; 0 with too few rewards or no variance. */
  statistic(sample: Sample, arm: number): number;
  /** What the test finds of an arm against the control: two-sided, with Bonferroni's correction. */
  compare(sample: Sample, arm: number): Finding;
  /** Whether the interval of an arm that has enough rewards holds `truth`. */
  covers(sample: Sample, arm: number, truth: number): boolean;
}

const findingFor = (significant: number): Finding => (significant > 0 ? 'better' : 'worse');

/** The statistic of the pooled two-proportion test. */
function pooledScore(s1: number, n1: number, s2: number, n2: number): number {
  const spread = n1 * n2 * (s1 + s2) * (n1 + n2 - s1 - s2);
  return spread > 0 ? (s1 * n2 - s2 * n1) * Math.sqrt((n1 + n2) / spread) : 0;
}

/** The pooled two-proportion test and Wilson's (1927) interval. */
function proportions({ alpha, control }: TestSettings, arms: number): Textbook {
  const z = -normalQuantile(alpha / 2);
  const critical = -normalQuantile(alpha / 2 / (arms - 1));
  const statistic = (sample: Sample, arm: number) =>
    pooledScore(successes(sample, arm), sample.n[arm], successes(sample, control), sample.n[control]);
  return {
    fewest: 1,
    statistic,
    compare(sample, arm) {
      const score = statistic(sample, arm);
      return Math.abs(score) > critical ? findingFor(score) : 'undecided';
    },
    // The interval is the set of rates that the score test accepts.
    covers: (sample, arm, truth) =>
      maths.square(successes(sample, arm) - sample.n[arm] * truth) <= z * z * sample.n[arm] * truth * (1 - truth),
  };
}

/** Welch's (1947) test and Student's interval. A t quantile exceeds the normal one, which settles most cases cheaply. */
function means({ alpha, control }: TestSettings, arms: number): Textbook {
  const level = alpha / (arms - 1);
  const z = -normalQuantile(alpha / 2);
  const leastCritical = -normalQuantile(level / 2);

  function statistic({ n, mean, variance }: Sample, arm: number): number {
    if (n[arm] < 2 || n[control] < 2) return 0;
    const spread = variance[arm] / n[arm] + variance[control] / n[control];
    return spread > 0 ? (mean[arm] - mean[control]) / Math.sqrt(spread) : 0;
  }

  function freedom({ n, variance }: Sample, arm: number): number {
    const share = variance[arm] / n[arm] / (variance[arm] / n[arm] + variance[control] / n[control]);
    return 1 / (maths.square(share) / (n[arm] - 1) + maths.square(1 - share) / (n[control] - 1));
  }

  return {
    fewest: 2,
    statistic,
    compare(sample, arm) {
      const t = statistic(sample, arm);
      return Math.abs(t) > leastCritical && tTwoSided(t, freedom(sample, arm)) < level ? findingFor(t) : 'undecided';
    },
    covers({ n, mean, variance }, arm, truth) {
      const error = Math.abs(mean[arm] - truth);
      const se = Math.sqrt(variance[arm] / n[arm]);
      if (se === 0) return error <= 1e-9 * Math.abs(truth);
      return error <= z * se || tTwoSided(error / se, n[arm] - 1) >= alpha;
    },
  };
}

export const textbook = ({ model, arms }: Rewards, settings: TestSettings): Textbook =>
  (model === 'bernoulli' ? proportions : means)(settings, arms);
