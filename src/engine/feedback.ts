import { delayQuantile, longestDelay } from '../experiment/delays.ts';
import { anyLane, repeatWhileAny } from '../kernel/control.ts';
import {
  bool,
  ceil,
  eachLane,
  type Int,
  laneArray,
  loop,
  loopFrom,
  max,
  min,
  select,
  tileWide,
  variable,
  when,
} from '../kernel/index.ts';
import * as maths from '../maths/elementary.ts';
import { narrowInputs } from '../model/inputs.ts';
import type { Play } from '../model/policy.ts';
import type { RandomDelay } from '../model/settings.ts';
import { hasRandomDelay, isImmediate } from '../model/timing.ts';
import { type Frame, PURPOSES, type Running } from './frame.ts';

/** Who takes rewards in. Both are traced inside `eachLane`, and not within a loop there. */
export interface Receiver {
  learn(play: Play): void;
  afterBatch(): void;
  /** It takes each reward at once, and keeps it from the policy until `afterBatch`. */
  learnsAhead: boolean;
}

/** The way from a reward to the policy. */
export interface Channel {
  /** Where rewards come in the order of their rounds: the last round whose reward is learnt before this round's choice. */
  learntThrough?(round: Int): Int;
  /** Takes this round's play, and passes on what the policy learns at the end of the round. */
  send(play: Play, receiver: Receiver): void;
}

/** Room for plays whose rewards are on their way. What the policy never reads takes none. */
function playStore({ inputs }: Frame, capacity: number) {
  const dimension = inputs.fixed(({ facts }) => facts.context?.dimension ?? 0);
  const arms = laneArray(capacity, 'int');
  const [rewards, chances] = [laneArray(capacity), laneArray(capacity)];
  const features = laneArray(capacity * Math.max(1, dimension));
  return {
    put(place: Int, play: Play) {
      arms.set(place, play.arm);
      rewards.set(place, play.reward);
      chances.set(place, play.chance);
      if (dimension > 0) loop(dimension, (j) => features.set(place.mul(dimension).add(j), play.feature(j)));
    },
    take: (place: Int, round: Int): Play => ({
      round,
      arm: arms.get(place),
      reward: rewards.get(place),
      chance: chances.get(place),
      feature: (j) => features.get(place.mul(dimension).add(j)),
    }),
  };
}

/** Lengths are powers of two, so that a sweep over batches and delays needs few kernels. */
const powerOfTwoAbove = (length: number): number => 2 ** Math.ceil(maths.log2(length));

/** The most rounds, its own included, that a play waits to be learnt. */
const longestWait = ({ cell: { feedback, horizon } }: Running): number =>
  Math.min(feedback.batch + longestDelay(feedback.delay), horizon);

function fixedDelay(frame: Frame): Channel {
  const batch = frame.count(({ cell }) => Math.min(cell.feedback.batch, cell.horizon + 1));
  const delay = frame.count(({ cell }) => Math.min(cell.feedback.delay as number, cell.horizon));
  const capacity = frame.inputs.fixed((running) => powerOfTwoAbove(longestWait(running)));
  const waiting = playStore(frame, capacity);
  const learntThrough = (round: Int) => max(round.sub(1).div(batch).mul(batch).sub(delay), 0);
  return {
    learntThrough,
    send(play, receiver) {
      const { round } = play;
      if (receiver.learnsAhead) receiver.learn(play);
      else waiting.put(round.and(capacity - 1), play);
      tileWide(() => {
        when(round.mod(batch).eq(0), () => {
          if (!receiver.learnsAhead) {
            loopFrom(learntThrough(round).add(1), round.sub(delay).add(1), (played) => {
              eachLane(() => receiver.learn(waiting.take(played.and(capacity - 1), played)));
            });
          }
          eachLane(receiver.afterBatch);
        });
      });
    },
  };
}

/** Each coming batch has a list of the plays that it will learn, linked by their rounds in order; 0 ends a list. */
function randomDelay(frame: Frame): Channel {
  const { fixed, input } = frame.inputs;
  const batch = frame.count(({ cell }) => Math.min(cell.feedback.batch, cell.horizon + 1));
  const neverLearnt = input(({ cell }) => Math.floor(cell.horizon / cell.feedback.batch) + 1);
  const capacity = fixed((running) => powerOfTwoAbove(longestWait(running)));
  const lists = fixed((running) => powerOfTwoAbove(longestWait(running) / running.cell.feedback.batch + 2));
  const delayAt = delayQuantile(narrowInputs(frame.inputs, ({ cell }) => cell.feedback.delay as RandomDelay));
  const random = frame.stream(PURPOSES.delay);
  const waiting = playStore(frame, capacity);
  // The spare last link is written in place of a predecessor's where a list is empty.
  const [next, first, last] = [capacity + 1, lists, lists].map((length) => laneArray(length, 'int'));
  const placeOf = (round: Int) => round.and(capacity - 1);

  function enlist(play: Play): void {
    const { round } = play;
    const due = min(ceil(delayAt(random.uniform()).add(round.real()).div(batch.real())), neverLearnt);
    const list = due.int().and(lists - 1);
    const [head, tail] = [first.get(list), last.get(list)];
    waiting.put(placeOf(round), play);
    next.set(placeOf(round), 0);
    next.set(select(head.eq(0), capacity, placeOf(tail)), round);
    first.set(list, select(head.eq(0), round, head));
    last.set(list, round);
  }

  function deliver(list: Int, receiver: Receiver): void {
    repeatWhileAny(() => {
      const anyLeft = variable(bool(false));
      eachLane(() => {
        const round = first.get(list);
        when(round.ne(0), () => {
          first.set(list, next.get(placeOf(round)));
          receiver.learn(waiting.take(placeOf(round), round));
        });
        anyLeft.set(anyLeft.get().or(first.get(list).ne(0)));
      });
      return anyLane(anyLeft.get());
    });
    eachLane(receiver.afterBatch);
  }

  return {
    send(play, receiver) {
      const { round } = play;
      enlist(play);
      tileWide(() => when(round.mod(batch).eq(0), () => deliver(round.div(batch).and(lists - 1), receiver)));
    },
  };
}

export function traceChannel(frame: Frame): Channel {
  const { fixed } = frame.inputs;
  if (fixed(({ cell }) => isImmediate(cell.feedback))) {
    return { learntThrough: (round) => round.sub(1), send: (play, receiver) => receiver.learn(play) };
  }
  return fixed(({ cell }) => hasRandomDelay(cell.feedback)) ? randomDelay(frame) : fixedDelay(frame);
}
