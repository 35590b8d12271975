import * as maths from '../maths/elementary.ts';
import type { Cell } from '../model/cell.ts';
import type { Facts } from '../model/facts.ts';
import { countAbove } from '../model/histogram.ts';
import type { Observer } from '../model/observer.ts';
import { companionOf } from '../model/tally.ts';
import { quantileBracket, quantileEstimate, setEstimate, withErrors } from './estimates.ts';
import { sampleReader } from './sample.ts';
import { type TestSettings, textbook } from './significance.ts';

const COLUMNS = { summary: withErrors(['calibrated_rejection_rate', 'critical_value']) };

/** The same design on a separate stream, with every arm at the control's mean. */
function underTheNull(cell: Cell, { means }: Facts, control: number): Cell {
  const { environment } = cell;
  const apart = { ...cell, seed: -1 - cell.seed, record: { at: [] } };
  const setByMeans = environment.type === 'gaussian' || environment.type === 'bernoulli';
  if (setByMeans && means) {
    // Here each arm can keep its own spread.
    const parameters = { ...environment.parameters, means: means.map(() => means[control]) };
    return { ...apart, environment: { ...environment, parameters } };
  }
  return { ...apart, allPayAs: control };
}

/** A Monte Carlo test (Barnard, 1963) on the largest of the arms' absolute statistics against the control. */
export const calibrationObserver = ({ alpha, control }: TestSettings, cell: Cell, facts: Facts): Observer => ({
  needs: { statistics: true },
  columns: COLUMNS,
  companion: { name: 'null', cell: underTheNull(cell, facts, control) },
  watch(tally) {
    const { statistic } = textbook(facts, { alpha, control });
    const read = sampleReader(facts);
    const statistics = tally.histogram('statistic');
    return {
      finish(tile) {
        for (let lane = 0; lane < tile.lanes; lane++) {
          const sample = read(tile.final, lane);
          let largest = 0;
          for (let arm = 0; arm < facts.arms; arm++) largest = Math.max(largest, Math.abs(statistic(sample, arm)));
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
