/** A plain simulator to check the engine against. It shares no code with `src`. Rounds count from 1, arms from 0. */
import { estimate } from './agreement.ts';
import { createRandom, type Random } from './random.ts';

/** One replicate's arms. */
export interface World<Context = unknown> {
  arms: number;
  /** Called once at the start of each round. */
  round(round: number): { means: readonly number[]; context?: Context };
  /** `mean` is the arm's mean in this round. */
  reward(arm: number, mean: number): number;
}

/** What a policy may look at. `t` and the arrays cover learnt rewards only. */
export interface View<Context = unknown> {
  K: number;
  T: number;
  t: number;
  n: number[];
  m: number[];
  sum: number[];
  sumOfSquares: number[];
  round: number;
  context: Context;
  /** For the oracle alone. */
  trueMeans: readonly number[];
}

export interface Play<Context = unknown> {
  round: number;
  arm: number;
  reward: number;
  context: Context;
}

/** One replicate's policy. */
export interface Player<Context = unknown> {
  /** Default 1. */
  warmup?: number;
  /** It has an opinion on arms with n = 0, from a prior or an initial estimate. */
  prior?: boolean;
  choose(view: View<Context>): number;
  /** Called for each reward as it is learnt, once the view holds it. */
  learn?(play: Play<Context>, view: View<Context>): void;
  /** Called last in every round. */
  endRound?(view: View<Context>): void;
  /** The value that it maximises, where that draws nothing. */
  index?(arm: number, view: View<Context>): number;
  /** The chance of each arm, where that follows from the view alone. It allows exact enumeration. */
  probabilities?(view: View<Context>): number[];
}

export type Environment<Context = unknown> = (random: Random) => World<Context>;
export type Policy<Context = unknown> = (random: Random, size: { K: number; T: number }) => Player<Context>;

export interface Design<Context = unknown> {
  horizon: number;
  replicates: number;
  environment: Environment<Context>;
  policy: Policy<Context>;
  /** Overrides the policy's own. */
  warmup?: number;
  feedback?: { batch?: number; delay?: number | ((random: Random) => number) };
  /** Rounds at which to note the regret so far. */
  checkpoints?: readonly number[];
  seed?: number;
}

export const range = (length: number) => Array.from({ length }, (_, i) => i);
export const zeros = (length: number): number[] => new Array(length).fill(0);

export function emptyView<Context>(K: number, T: number): View<Context> {
  const learnt = { t: 0, n: zeros(K), m: zeros(K), sum: zeros(K), sumOfSquares: zeros(K) };
  return { K, T, ...learnt, round: 0, context: undefined as Context, trueMeans: [] };
}

export function addReward(view: View, arm: number, reward: number) {
  view.t += 1;
  view.n[arm] += 1;
  view.sum[arm] += reward;
  view.sumOfSquares[arm] += reward * reward;
  view.m[arm] = view.sum[arm] / view.n[arm];
}

/** The warm-up, then arms that delay has left without a reward, then the policy. */
export function chooseArm<Context>(player: Player<Context>, view: View<Context>, warmup: number, random: Random) {
  if (view.round <= warmup * view.K) return (view.round - 1) % view.K;
  if (!player.prior && view.n.includes(0)) return random.among(range(view.K).filter((arm) => view.n[arm] === 0));
  return player.choose(view);
}

function runReplicate<Context>(design: Design<Context>, random: Random) {
  const { batch = 1, delay = 0 } = design.feedback ?? {};
  const world = design.environment(random);
  const view = emptyView<Context>(world.arms, design.horizon);
  const player = design.policy(random, { K: view.K, T: view.T });
  const run = { regret: 0, regretCurve: [] as number[], reward: 0, lastOptimal: 0, pulls: zeros(view.K), view, player };
  let waiting: (Play<Context> & { arrives: number })[] = [];

  for (let round = 1; round <= design.horizon; round++) {
    const { means, context } = world.round(round);
    view.round = round;
    view.context = context as Context;
    view.trueMeans = means;
    const arm = chooseArm(player, view, design.warmup ?? player.warmup ?? 1, random);
    const reward = world.reward(arm, means[arm]);
    const gap = Math.max(...means) - means[arm];
    run.regret += gap;
    if (design.checkpoints?.includes(round)) run.regretCurve.push(run.regret);
    run.reward += reward;
    run.lastOptimal = gap === 0 ? 1 : 0;
    run.pulls[arm] += 1;

    const arrives = round + (typeof delay === 'number' ? delay : delay(random));
    waiting.push({ round, arm, reward, context: view.context, arrives });
    if (round % batch === 0) {
      for (const play of waiting) {
        if (play.arrives > round) continue;
        addReward(view, play.arm, play.reward);
        player.learn?.(play, view);
      }
      waiting = waiting.filter((play) => play.arrives > round);
    }
    player.endRound?.(view);
  }
  return run;
}

/** Estimates at the horizon. `runs` keeps each replicate's last view and player, for other statistics. */
export function simulateReference<Context>(design: Design<Context>) {
  const random = createRandom(design.seed ?? 1);
  const runs = range(design.replicates).map(() => runReplicate(design, random));
  return {
    runs,
    regret: estimate(runs.map((run) => run.regret)),
    regretCurve: runs[0].regretCurve.map((_, point) => estimate(runs.map((run) => run.regretCurve[point]))),
    reward: estimate(runs.map((run) => run.reward)),
    optimalRate: estimate(runs.map((run) => run.lastOptimal)),
    pulls: runs[0].pulls.map((_, arm) => estimate(runs.map((run) => run.pulls[arm]))),
  };
}
