import type { Facts } from '../model/facts.ts';
import type { Observer, TallyWriter, Watcher } from '../model/observer.ts';
import { gapOf, setMeans, withErrors } from './estimates.ts';
import { sampleReader } from './sample.ts';
import { type TestSettings, textbook } from './significance.ts';

/** Each of these columns is the mean of one number of each replicate; `rmse` is the root of such a mean. */
const SUMMARY = ['best_arm_rate', 'simple_regret', 'winner_bias', 'rejection_rate', 'too_few_rate'];
const ARMS = ['bias', 'rmse', 'coverage', 'too_few_rate', 'unseen_rate'];
const COLUMNS = { summary: withErrors(SUMMARY), arms: withErrors(ARMS) };

function watch(settings: TestSettings, facts: Facts, tally: TallyWriter): Watcher {
  const { arms } = facts;
  const { fewest, compare, covers } = textbook(facts, settings);
  const read = sampleReader(facts);
  const [bestArm, simpleRegret, winnerBias, rejection, anyTooFew] = SUMMARY.map((name) => tally.moments(name, 1));
  const [bias, squaredError, coverage, tooFew, unseen] = ARMS.map((name) => tally.moments(`arms.${name}`, arms));
  return {
    finish(tile) {
      for (let lane = 0; lane < tile.lanes; lane++) {
        const sample = read(tile.final, lane);
        const winner = tile.recommended(lane);
        const gap = gapOf(tile, lane, winner, arms);
        bestArm.add(0, Number(gap === 0));
        simpleRegret.add(0, gap);

        let rejects = false;
        let fewestRewards = Number.POSITIVE_INFINITY;
        for (let arm = 0; arm < arms; arm++) {
          rejects ||= compare(sample, arm) !== 'undecided';
          const n = sample.n[arm];
          fewestRewards = Math.min(fewestRewards, n);
          tooFew.add(arm, Number(n < fewest));
          unseen.add(arm, Number(n === 0));
          if (n === 0) continue;
          const truth = tile.trueMean(lane, arm);
          const error = sample.mean[arm] - truth;
          bias.add(arm, error);
          squaredError.add(arm, error * error);
          if (arm === winner) winnerBias.add(0, error);
          if (n >= fewest) coverage.add(arm, Number(covers(sample, arm, truth)));
        }
        rejection.add(0, Number(rejects));
        anyTooFew.add(0, Number(fewestRewards < fewest));
      }
    },
  };
}

export const inferenceObserver = (settings: TestSettings, facts: Facts): Observer => ({
  needs: { statistics: true },
  columns: COLUMNS,
  watch: (tally) => watch(settings, facts, tally),
  tabulate({ moments }, { summary, arms }) {
    for (const name of SUMMARY) setMeans(summary, name, moments[name]);
    for (const name of ARMS) setMeans(arms, name, moments[`arms.${name}`]);
    const rmse = (arms.rmse as Float64Array).map(Math.sqrt);
    arms.rmse = rmse;
    // By the delta method.
    arms.rmse_se = (arms.rmse_se as Float64Array).map((se, arm) => (se === 0 ? 0 : se / (2 * rmse[arm])));
  },
});
