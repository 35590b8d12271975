import { anyLane, defineFunction, repeatWhileAny } from '../kernel/control.ts';
import {
  type Bool,
  bool,
  eachLane,
  ensure,
  type Int,
  int,
  laneArray,
  loop,
  loopFrom,
  min,
  type Real,
  real,
  select,
  sharedArray,
  splitPass,
  tileWide,
  variable,
  when,
} from '../kernel/index.ts';
import { laneNumber } from '../kernel/passes.ts';
import type { Environment } from '../model/environment.ts';
import type { Inputs } from '../model/inputs.ts';
import type { Play, Policy, Round } from '../model/policy.ts';
import { isImmediate } from '../model/timing.ts';
import { traceAccounts } from './accounts.ts';
import { createStatistics, traceAgent } from './agent.ts';
import { traceChannel } from './feedback.ts';
import { Frame, PURPOSES, type Running } from './frame.ts';
import { needs } from './open.ts';
import type * as Plain from './plain.ts';
import { traceStreak } from './streak.ts';
import { traceWorld } from './world.ts';

export interface Parts {
  environment: Environment;
  policy: Policy;
  plain?: typeof Plain;
}

const onlyIf = (condition: Bool | undefined, body: () => void) => (condition ? when(condition, body) : body());

/** Traces the one round loop, and the functions around it. It returns what plain TypeScript reads and writes. */
export function traceSimulation(inputs: Inputs<Running>, { environment, policy, plain }: Parts) {
  const { fixed } = inputs;
  const frame = new Frame(inputs);
  const world = traceWorld(frame, environment, plain);
  const agent = traceAgent(frame, policy, world);
  const channel = traceChannel(frame);

  const stops = fixed((running) => needs(running, 'stops'));
  const watched = fixed((running) => needs(running, 'statistics'));
  const traced = fixed(({ cell }) => cell.keep.traces > 0);
  const finite = fixed(({ facts }) => facts.finite === true);
  const declines = fixed(({ facts }) => facts.unknownMeans === true && facts.context !== undefined);
  const untrusted = fixed(({ cell }) => cell.environment.module !== undefined);

  // Observers see every reward, also those that a restarted policy has forgotten.
  const statistics = agent.restarts ? createStatistics(frame, world) : agent.statistics;
  const followsUp = watched && fixed(({ cell }) => !isImmediate(cell.feedback) && cell.inference?.follow_up !== false);
  const final = followsUp ? createStatistics(frame, world) : statistics;
  for (const { n, centredSum, squares } of watched ? [statistics, final] : [])
    for (const array of [n, centredSum, squares]) array.exposed();
  const learnsEveryPlay = !stops && fixed(({ cell }) => isImmediate(cell.feedback));
  const accounts = traceAccounts(frame, world, learnsEveryPlay ? statistics.n : undefined);
  const currentRound = sharedArray(1, 'int').exposed();
  const [stoppedAt, committed, roundsPlayed] = [0, 1, 2].map(() => laneArray(1, 'int').exposed());
  const trueMeans = laneArray(frame.arms);
  const last = { arm: laneArray(1, 'int'), reward: laneArray(1), mean: laneArray(1), index: laneArray(1) };
  const tracing = sharedArray(1, 'int').exposed();
  const observerStream = frame.stream(PURPOSES.observer);
  if (watched) for (const array of [trueMeans, observerStream.state]) array.exposed();
  if (traced) for (const array of Object.values(last)) array.exposed();

  const going = () => (stops ? stoppedAt.get().eq(0) : undefined);
  const living = () => (finite ? accounts.alive.get() : undefined);

  const looks = fixed(({ observers }) => observers.some((observer) => observer.nextLook));
  const canHold = learnsEveryPlay && !looks && !finite && !declines && !agent.restarts;
  const streak = canHold ? traceStreak(agent, world.changing ? () => {} : accounts.hold) : undefined;
  const holdsMean = streak !== undefined && !world.changing;

  function choose(view: Round): Pick<Play, 'arm' | 'chance'> {
    const arm = streak?.choose(view) ?? agent.choose(view);
    return { arm, chance: agent.learner.chance?.(arm) ?? real(Number.NaN) };
  }

  function chooseUnlessStopped(view: Round): Pick<Play, 'arm' | 'chance'> {
    const [arm, chance] = [variable(committed.get()), variable(0)];
    onlyIf(going(), () => {
      const choice = choose(view);
      arm.set(choice.arm);
      chance.set(choice.chance);
    });
    return { arm: arm.get(), chance: chance.get() };
  }

  function attempt(round: Int, view: Round): { play: Play; declined?: Bool } {
    world.observe(round);
    const { arm: chosen, chance } = stops ? chooseUnlessStopped(view) : choose(view);
    if (!streak) splitPass();
    const { reward, declined, exhausted } = world.pull(
      chosen,
      round,
      holdsMean ? accounts.heldMean() : world.mean(chosen),
    );
    if (exhausted) accounts.alive.set(0, accounts.alive.get().and(exhausted.not()));
    if (untrusted) ensure(real(reward).sub(reward).eq(0), "the environment's reward is not a finite number");
    return {
      play: { round, arm: chosen, reward, chance, feature: (j) => world.feature(chosen, j) },
      declined,
    };
  }

  /** Every replicate tries until the environment takes its choice, or has run out. */
  function attemptUntilTaken(round: Int, view: () => Round): Play {
    const [pending, arm, reward, chance] = [laneArray(1, 'bool'), laneArray(1, 'int'), laneArray(1), laneArray(1)];
    pending.set(0, living() ?? true);
    tileWide(() =>
      repeatWhileAny(() => {
        const anyPending = variable(bool(false));
        eachLane(() => {
          when(pending.get(), () => {
            const { play, declined = bool(false) } = attempt(round, view());
            arm.set(0, play.arm);
            reward.set(0, play.reward);
            chance.set(0, play.chance);
            pending.set(0, declined.and(living() ?? true));
          });
          anyPending.set(anyPending.get().or(pending.get()));
        });
        return anyLane(anyPending.get());
      }),
    );
    return {
      round,
      arm: arm.get(),
      reward: reward.get(),
      chance: chance.get(),
      feature: (j) => world.feature(arm.get(), j),
    };
  }

  function learn(play: Play): void {
    onlyIf(living(), () =>
      onlyIf(going(), () => {
        agent.learn(play, channel.learntThrough !== undefined);
        if (agent.restarts) statistics.add(play.arm, play.reward);
      }),
    );
  }

  function keepTrace({ round, arm, reward }: Play, next: Round): void {
    const learnt = streak?.armAfter(round) ?? agent.statistics.of(arm);
    const ifLearnt = (value: Real | undefined) => select(learnt.n.gt(0), value ?? Number.NaN, Number.NaN);
    last.arm.set(0, arm);
    last.reward.set(0, reward);
    last.mean.set(0, ifLearnt(learnt.mean));
    last.index.set(0, ifLearnt(agent.learner.index?.(learnt, next)));
  }

  function playRound(round: Int): void {
    const viewAt = (at: Int) => agent.view(at, channel.learntThrough?.(at));
    const play = declines ? attemptUntilTaken(round, () => viewAt(round)) : attempt(round, viewAt(round)).play;
    onlyIf(living(), () => {
      accounts.enter(play.arm, play.reward, holdsMean);
      if (followsUp) onlyIf(going(), () => final.add(play.arm, play.reward));
      if (finite) roundsPlayed.set(0, round);
    });
    const afterBatch = () => onlyIf(going(), agent.afterBatch);
    channel.send(play, { learn: streak?.learn ?? learn, afterBatch, learnsAhead: agent.learnsAhead });
    if (traced) when(tracing.get().ne(0), () => keepTrace(play, viewAt(round.add(1))));
  }

  defineFunction('advance', (from, to) => {
    loopFrom(from.add(1), to.add(1), (round) => {
      currentRound.set(0, round);
      eachLane(() => playRound(round));
      accounts.record(round);
    });
  });
  defineFunction('prepare', (rounds) => agent.statistics.prepare(rounds));
  defineFunction('start', (lanes, first) => {
    currentRound.set(0, 1);
    accounts.start(lanes);
    eachLane(() => {
      // The lanes that fill the last group repeat its last replicate, and so can fail only where it does.
      frame.seedStreams(min(laneNumber(), lanes.sub(1)).add(first));
      world.start();
      agent.start();
      if (holdsMean) accounts.hold(int(0));
    });
  });
  if (agent.restarts) defineFunction('restart', () => eachLane(agent.restart));
  defineFunction('finish', () => {
    if (streak) eachLane(() => streak.putBack(currentRound.get()));
    accounts.finish();
    if (!watched) return;
    eachLane(() => {
      loop(frame.arms, (arm) => trueMeans.set(arm, world.mean(arm)));
      onlyIf(going(), () => committed.set(0, agent.learner.committed?.() ?? -1));
    });
  });

  return {
    streaks: streak !== undefined,
    frame,
    accounts,
    statistics,
    final,
    currentRound,
    stoppedAt,
    committed,
    roundsPlayed,
    trueMeans,
    last,
    tracing,
    observerStream,
  };
}

export type Simulation = ReturnType<typeof traceSimulation>;
