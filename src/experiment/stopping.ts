import { SettingError } from '../messages/errors.ts';
import type { Cell } from '../model/cell.ts';
import type { Facts } from '../model/environment.ts';
import { QUANTILE_PERCENTS, quantileColumn } from '../model/histogram.ts';
import type { Observer, TallyWriter, Tile, Watcher } from '../model/observer.ts';
import type { Stopping } from '../model/settings.ts';
import { gapOf, quantileEstimate, setEstimate, setMeans, withErrors } from './estimates.ts';
import { posteriorRule } from './posterior.ts';
import { leader, NO_ARM, type Rule, type Sample, sampleReader } from './sample.ts';
import { sequenceRule } from './sequence.ts';
import { textbook } from './significance.ts';

const VERDICTS = ['right_rate', 'wrong_rate', 'inconclusive_rate'] as const;
const QUANTILES = QUANTILE_PERCENTS.map((percent) => quantileColumn('stop_round', percent));
const COLUMNS = { summary: withErrors(['stop_round_mean', ...QUANTILES, ...VERDICTS]) };

const LOOK_NANOSECONDS_PER_ARM = 15;

function check({ threshold, after }: Stopping, horizon: number): void {
  if (threshold <= 0.5) {
    const reason =
      'it is the probability or confidence to pass, so it must be above 0.5; for a level of 0.05, write 0.95';
    throw new SettingError('policy.stopping.threshold', reason);
  }
  if (after > horizon) {
    throw new SettingError(
      'policy.stopping.after',
      `no look would come: it is ${after}, and the horizon is ${horizon}`,
    );
  }
}

function ruleOf({ rule, threshold }: Stopping, facts: Facts, horizon: number): Rule {
  if (rule === 'posterior') return posteriorRule(facts, threshold);
  if (rule === 'sequence') return sequenceRule(facts, 1 - threshold, horizon / facts.arms);
  const { rejects } = textbook(facts, 1 - threshold);
  return (sample) => (rejects(sample) ? leader(sample) : NO_ARM);
}

/** Any arm with the same mean: a test can reject while several share the lead. */
function amongEquals({ n, mean }: Sample, arm: number, uniform: number): number {
  const equals = [...n.keys()].filter((other) => mean[other] === mean[arm] && n[other] > 0);
  return equals[Math.floor(uniform * equals.length)];
}

/** Where all arms are equal there is no winner, so naming one is a false positive. */
function verdictOf(tile: Tile, lane: number, arms: number): (typeof VERDICTS)[number] {
  if (tile.stoppedAt(lane) === 0) return 'inconclusive_rate';
  const chosen = tile.committed(lane);
  if (gapOf(tile, lane, chosen, arms) > 0) return 'wrong_rate';
  for (let arm = 0; arm < arms; arm++) if (tile.trueMean(lane, arm) < tile.trueMean(lane, chosen)) return 'right_rate';
  return 'wrong_rate';
}

function watch(stopping: Stopping, facts: Facts, horizon: number, tally: TallyWriter): Watcher {
  const rule = ruleOf(stopping, facts, horizon);
  const read = sampleReader(facts);
  const verdicts = VERDICTS.map((name) => tally.moments(name, 1));
  const [meanRound, rounds] = [tally.moments('stop_round_mean', 1), tally.histogram('stop_round')];
  let going: number[] = [];
  return {
    start(tile) {
      going = Array.from({ length: tile.lanes }, (_, lane) => lane);
    },
    look(tile, round) {
      for (let i = going.length - 1; i >= 0; i--) {
        const lane = going[i];
        const sample = read(tile, lane);
        const arm = rule(sample);
        if (arm === NO_ARM) continue;
        tile.stop(lane, stopping.rule === 'test' ? amongEquals(sample, arm, tile.uniform(lane)) : arm, round);
        going[i] = going[going.length - 1];
        going.pop();
      }
    },
    finish(tile) {
      for (let lane = 0; lane < tile.lanes; lane++) {
        const round = tile.stoppedAt(lane) || horizon;
        meanRound.add(0, round);
        rounds.add(round);
        const verdict = verdictOf(tile, lane, facts.arms);
        for (let i = 0; i < VERDICTS.length; i++) verdicts[i].add(0, Number(VERDICTS[i] === verdict));
      }
    },
  };
}

export function stoppingObserver(stopping: Stopping, { horizon, feedback: { batch } }: Cell, facts: Facts): Observer {
  check(stopping, horizon);
  const { every = batch, after } = stopping;
  return {
    needs: { statistics: true, stops: true },
    cost: (LOOK_NANOSECONDS_PER_ARM * facts.arms) / Math.max(every, batch),
    columns: COLUMNS,
    nextLook(round) {
      if (round >= horizon) return Number.POSITIVE_INFINITY;
      // A look before the next batch ends would see nothing new.
      const earliest = Math.max(after, (Math.floor(round / batch) + 1) * batch);
      return Math.min(horizon, Math.ceil(earliest / every) * every);
    },
    watch: (tally) => watch(stopping, facts, horizon, tally),
    tabulate({ moments, histograms, replicates }, { summary }) {
      for (const name of ['stop_round_mean', ...VERDICTS]) setMeans(summary, name, moments[name]);
      for (const [i, name] of QUANTILES.entries()) {
        setEstimate(summary, name, quantileEstimate(histograms.stop_round, replicates, QUANTILE_PERCENTS[i] / 100));
      }
    },
  };
}
