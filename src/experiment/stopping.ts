import { SettingError } from '../messages/errors.ts';
import type { Cell } from '../model/cell.ts';
import type { Facts } from '../model/facts.ts';
import { QUANTILE_PERCENTS, quantileColumn } from '../model/histogram.ts';
import type { Observer, TallyWriter, Tile, Watcher } from '../model/observer.ts';
import type { Stopping } from '../model/settings.ts';
import { controlOf } from './control.ts';
import { gapOf, quantileEstimate, setEstimate, setMeans, withErrors } from './estimates.ts';
import { leadNeeded, posteriorRule } from './posterior.ts';
import { repeatedTestRule } from './repeated-test.ts';
import { NO_ARM, type Rule, sampleFollower } from './sample.ts';
import { sequenceRule } from './sequence.ts';

const OUTCOMES = ['right_rate', 'wrong_rate', 'inconclusive_rate'] as const;
const QUANTILES = QUANTILE_PERCENTS.map((percent) => quantileColumn('stop_round', percent));
const COLUMNS = { summary: withErrors(['stop_round_mean', ...QUANTILES, ...OUTCOMES]) };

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

function ruleOf({ rule, threshold }: Stopping, facts: Facts, horizon: number, control: number): Rule {
  if (rule === 'posterior') return posteriorRule(facts, threshold);
  if (rule === 'sequence') return sequenceRule(facts, 1 - threshold, horizon / facts.arms);
  return repeatedTestRule(facts, { alpha: 1 - threshold, control });
}

const leastLeadOf = ({ rule, threshold }: Stopping, facts: Facts): number =>
  rule === 'posterior' ? leadNeeded(facts, threshold) : 0;

/** To stop on a variant claims that it is a best arm and beats the control; on the control, that it beats all others. */
function outcomeOf(tile: Tile, lane: number, arms: number, control: number): (typeof OUTCOMES)[number] {
  if (tile.stoppedAt(lane) === 0) return 'inconclusive_rate';
  const chosen = tile.committed(lane);
  if (gapOf(tile, lane, chosen, arms) > 0) return 'wrong_rate';
  const ties = (arm: number) => arm !== chosen && tile.trueMean(lane, arm) === tile.trueMean(lane, chosen);
  if (chosen !== control) return ties(control) ? 'wrong_rate' : 'right_rate';
  for (let arm = 0; arm < arms; arm++) if (ties(arm)) return 'wrong_rate';
  return 'right_rate';
}

function watch(stopping: Stopping, facts: Facts, horizon: number, control: number, tally: TallyWriter): Watcher {
  const rule = ruleOf(stopping, facts, horizon, control);
  const leastLead = leastLeadOf(stopping, facts);
  const { read, forget } = sampleFollower(facts);
  const outcomes = OUTCOMES.map((name) => tally.moments(name, 1));
  const [meanRound, rounds] = [tally.moments('stop_round_mean', 1), tally.histogram('stop_round')];
  let going: number[] = [];
  return {
    start(tile) {
      going = Array.from({ length: tile.lanes }, (_, lane) => lane);
      forget(tile.lanes);
    },
    look(tile, round) {
      const rewards = round === horizon ? tile.final : tile.learnt;
      if (round === horizon) forget(tile.lanes);
      const leads = leastLead > 0 && round < horizon ? tile.leads() : undefined;
      let lane = 0;
      const uniform = () => tile.uniform(lane);
      for (let i = going.length - 1; i >= 0; i--) {
        lane = going[i];
        if (leads && leads.data[leads.offsets[lane]] < leastLead) continue;
        const arm = rule(read(rewards, lane), uniform);
        if (arm === NO_ARM) continue;
        tile.stop(lane, arm, round);
        going[i] = going[going.length - 1];
        going.pop();
      }
    },
    finish(tile) {
      for (let lane = 0; lane < tile.lanes; lane++) {
        const round = tile.stoppedAt(lane) || horizon;
        meanRound.add(0, round);
        rounds.add(round);
        const outcome = outcomeOf(tile, lane, facts.arms, control);
        for (let i = 0; i < OUTCOMES.length; i++) outcomes[i].add(0, Number(OUTCOMES[i] === outcome));
      }
    },
  };
}

export function stoppingObserver(stopping: Stopping, cell: Cell, facts: Facts): Observer {
  const { horizon } = cell;
  const { batch } = cell.feedback;
  check(stopping, horizon);
  const { every = batch, after } = stopping;
  const control = controlOf(cell.inference, facts);
  return {
    needs: { statistics: true, stops: true, leads: leastLeadOf(stopping, facts) > 0 },
    cost: (LOOK_NANOSECONDS_PER_ARM * facts.arms) / Math.max(every, batch),
    columns: COLUMNS,
    nextLook(round) {
      if (round >= horizon) return Number.POSITIVE_INFINITY;
      // A look before the next batch ends would see nothing new.
      const earliest = Math.max(after, (Math.floor(round / batch) + 1) * batch);
      return Math.min(horizon, Math.ceil(earliest / every) * every);
    },
    watch: (tally) => watch(stopping, facts, horizon, control, tally),
    tabulate({ moments, histograms, replicates }, { summary }) {
      for (const name of ['stop_round_mean', ...OUTCOMES]) setMeans(summary, name, moments[name]);
      for (const [i, name] of QUANTILES.entries()) {
        setEstimate(summary, name, quantileEstimate(histograms.stop_round, replicates, QUANTILE_PERCENTS[i] / 100));
      }
    },
  };
}
