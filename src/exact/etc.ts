import * as maths from '../maths/elementary.ts';
import { InputError } from '../messages/errors.ts';
import { MAX_HORIZON } from '../model/settings.ts';
import { checkNumber } from '../study/numbers.ts';
import { bernoulliChosenGap } from './bernoulli.ts';
import { gaussianChosenGap } from './gaussian.ts';

export interface EtcProblem {
  type: 'gaussian' | 'bernoulli';
  means: readonly number[];
  /** Of Gaussian rewards; 1 by default. */
  sd?: number;
  sds?: readonly number[];
  horizon: number;
  /** `cycle` interleaves the arms' trials. It changes the curve while exploring, but not the final regret. */
  order?: 'block' | 'cycle';
}

/** Expected regret at the horizon. */
export interface EtcRegret {
  trials: number;
  /** `exploration` + `commitment`. */
  regret: number;
  /** Lost on the trials of worse arms. */
  exploration: number;
  /** Lost by committing to a worse arm. */
  commitment: number;
  /** Theorem 6.1 of Lattimore and Szepesvári, Bandit Algorithms (2020), scaled to the arms' noise. */
  bound: number;
}

export interface ExactEtc {
  maxTrials: number;
  final(trials: number): EtcRegret;
  /** Expected cumulative regret as a function of the round. */
  byRound(trials: number): (round: number) => number;
  /** The same at rounds 1 to the horizon. */
  curve(trials: number): Float64Array;
  /** The number of trials with the least final regret. */
  best(): EtcRegret;
}

const MAX_CURVE_ROUNDS = 100_000_000;

/** The exact expected regret of explore-then-commit, with ties broken uniformly at random. */
export function exactEtc(problem: EtcProblem): ExactEtc {
  checkProblem(problem);
  const { type, means, horizon, order } = problem;
  const arms = means.length;
  const bestMean = means.reduce((a, b) => Math.max(a, b));
  const gaps = means.map((mean) => bestMean - mean);
  // Rewards in [0, 1] are ½-subgaussian.
  const sds = means.map((_, arm) => (type === 'bernoulli' ? 0.5 : (problem.sds?.[arm] ?? problem.sd ?? 1)));
  const bestSd = sds[gaps.indexOf(0)];
  const gapsBefore = [0];
  for (const gap of gaps) gapsBefore.push(gapsBefore[gapsBefore.length - 1] + gap);
  const gapSum = gapsBefore[arms];
  const maxTrials = Math.floor(horizon / arms);

  function chosenGap(trials: number): number {
    checkNumber({ kind: 'integer', doc: '', min: 1, max: maxTrials }, trials, ['trials']);
    return type === 'bernoulli' ? bernoulliChosenGap(gaps, means, trials) : gaussianChosenGap(gaps, sds, trials);
  }

  function final(trials: number): EtcRegret {
    const committed = horizon - arms * trials;
    const exploration = trials * gapSum;
    const commitment = committed * chosenGap(trials);
    const tail = (gap: number, arm: number) =>
      gap && gap * maths.exp((-trials * maths.square(gap / maths.hypot(sds[arm], bestSd))) / 2);
    const bound = exploration + committed * gaps.reduce((sum, gap, arm) => sum + tail(gap, arm), 0);
    return { trials, regret: exploration + commitment, exploration, commitment, bound };
  }

  function byRound(trials: number) {
    const slope = chosenGap(trials);
    return (round: number) => {
      if (round >= arms * trials) return trials * gapSum + (round - arms * trials) * slope;
      if (order === 'cycle') return Math.floor(round / arms) * gapSum + gapsBefore[round % arms];
      const arm = Math.floor(round / trials);
      return trials * gapsBefore[arm] + (round % trials) * gaps[arm];
    };
  }

  function curve(trials: number): Float64Array {
    if (horizon > MAX_CURVE_ROUNDS) throw new InputError(`a curve may have ${MAX_CURVE_ROUNDS} rounds; use byRound`);
    const regretAt = byRound(trials);
    return new Float64Array(horizon).map((_, index) => regretAt(index + 1));
  }

  return { maxTrials, final, byRound, curve, best: () => leastRegret(final, maxTrials) };
}

function checkProblem({ type, means, sd = 1, sds, horizon, order = 'block' }: EtcProblem): void {
  if (type !== 'gaussian' && type !== 'bernoulli') throw new InputError('type: must be gaussian or bernoulli');
  if (order !== 'block' && order !== 'cycle') throw new InputError('order: must be block or cycle');
  if (!Array.isArray(means) || !means.length) throw new InputError('means: must be a list of numbers');
  if (sds && sds.length !== means.length)
    throw new InputError(`sds: must have ${means.length} items, one for each arm`);
  const meanRules = { kind: 'number', doc: '', ...(type === 'bernoulli' && { min: 0, max: 1 }) } as const;
  for (const [arm, mean] of means.entries()) {
    checkNumber(meanRules, mean, ['means', arm]);
    checkNumber({ kind: 'number', doc: '', min: 0 }, sds?.[arm] ?? sd, sds ? ['sds', arm] : ['sd']);
  }
  checkNumber({ kind: 'integer', doc: '', min: means.length, max: MAX_HORIZON }, horizon, ['horizon']);
}

/**
 * Regret can dip once for each scale of gap, so this walks up in steps of a sixteenth until exploring alone costs
 * more than the least regret seen, and bisects every dip.
 */
function leastRegret(final: (trials: number) => EtcRegret, maxTrials: number): EtcRegret {
  let best = final(1);
  const visit = (trials: number) => {
    const point = final(trials);
    if (point.regret < best.regret) best = point;
    return point;
  };
  const walk = [best];
  for (let last = best; last.trials < maxTrials && last.exploration < best.regret; walk.push(last)) {
    last = visit(Math.min(maxTrials, last.trials + Math.ceil(last.trials / 16)));
  }
  for (const [index, point] of walk.entries()) {
    const [before, after] = [walk[index - 1] ?? point, walk[index + 1] ?? point];
    if (before.regret < point.regret || after.regret < point.regret) continue;
    for (let [low, high] = [before.trials, after.trials]; low < high; ) {
      const middle = Math.floor((low + high) / 2);
      if (visit(middle).regret <= visit(middle + 1).regret) high = middle;
      else low = middle + 1;
    }
  }
  return best;
}
