import * as maths from '../maths/elementary.ts';
import type { Cell } from '../model/cell.ts';
import type { Facts } from '../model/environment.ts';
import { countAbove } from '../model/histogram.ts';
import type { Observer } from '../model/observer.ts';
import type { Inference } from '../model/settings.ts';
import { companionOf } from '../model/tally.ts';
import { quantileBracket, quantileEstimate, setEstimate, withErrors } from './estimates.ts';
import { sampleReader } from './sample.ts';
import { textbook } from './significance.ts';

const COLUMNS = { summary: withErrors(['calibrated_rejection_rate', 'critical_value']) };

/** The same design on a separate stream, with every arm at the first one's mean. */
function underTheNull(cell: Cell, { means }: Facts): Cell {
  const { environment } = cell;
  const apart = { ...cell, seed: -1 - cell.seed, record: { at: [] } };
  if (environment.type !== 'gaussian' || !means) return { ...apart, equalArms: true };
  // Here each arm can keep its own spread.
  const parameters = { ...environment.parameters, means: means.map(() => means[0]) };
  return { ...apart, environment: { ...environment, parameters } };
}

/** A Monte Carlo test (Barnard, 1963) on the largest of the arms' statistics against the first. */
export const calibrationObserver = ({ alpha }: Inference, cell: Cell, facts: Facts): Observer => ({
  needs: { statistics: true },
  columns: COLUMNS,
  companion: { name: 'null', cell: underTheNull(cell, facts) },
  watch(tally) {
    const { statistic } = textbook(facts, alpha);
    const read = sampleReader(facts);
    const statistics = tally.histogram('statistic');
    return {
      finish(tile) {
        for (let lane = 0; lane < tile.lanes; lane++) {
          const sample = read(tile, lane);
          let largest = 0;
          for (let arm = 1; arm < facts.arms; arm++) largest = Math.max(largest, statistic(sample, arm));
          statistics.add(largest);
        }
      },
    };
  },
  tabulate(tally, { summary }) {
    const count = tally.replicates;
    const underNull = companionOf(tally, 'null').histograms.statistic;
    // A further null statistic exceeds the k-th of n with probability at most 1 - k / (n + 1).
    const share = ((1 - alpha) * (count + 1)) / count;
    const critical = quantileEstimate(underNull, count, share);
    const rateAbove = (value: number) =>
      Number.isNaN(critical.value) ? Number.NaN : countAbove(tally.histograms.statistic, value) / count;
    const rate = rateAbove(critical.value);
    const [most, least] = quantileBracket(underNull, count, 1 - alpha).map(rateAbove);
    const se = maths.hypot(Math.sqrt((rate * (1 - rate)) / (count - 1)), (most - least) / 4);
    setEstimate(summary, 'calibrated_rejection_rate', { value: rate, se });
    setEstimate(summary, 'critical_value', critical);
  },
});
