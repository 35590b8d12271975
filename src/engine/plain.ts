import ziggurat from '@stdlib/random-base-improved-ziggurat/lib/improved_ziggurat.js';
import normal from '@stdlib/random-base-normal';
import { activeLanes } from '../kernel/control.ts';
import { KernelFailure } from '../kernel/failure.ts';
import { activeForHost, callHost, type Int, type LaneArray, laneArray, loop, type Stream } from '../kernel/index.ts';
import { hostUniform } from '../kernel/random.ts';
import { describeThrown } from '../messages/errors.ts';
import type { Environment, PlainEnvironment, PlainWorld } from '../model/environment.ts';
import type { PlainLearner, PlainPolicy, PlainRandom, Policy } from '../model/policy.ts';

/** Makes a replicate's view of a stream. */
function plainRandom(stream: Stream): (lane: number) => PlainRandom {
  stream.state.exposed();
  return (lane) => {
    const uniform = () => hostUniform(stream, lane);
    // This is the sampler inside stdlib's normal, whose factory would build a Mersenne Twister for each replicate.
    return {
      uniform,
      below: (count) => Math.floor(uniform() * count),
      normal: ziggurat(uniform, () => uniform() * 2 ** 32),
    };
  };
}

/** The lanes to visit, and the one being visited, which a failure names. */
interface Visit {
  lanes: number;
  lane: number;
  /** Missing if all are active. */
  isActive?(lane: number): boolean;
}

/** Calls a user's code for the active lanes. The loop is the caller's own, so that V8 can inline that code in it. */
function forLanes(who: string, lanes: () => number, run: (visit: Visit) => void): void {
  const visit = { lanes: 0, lane: 0, isActive: activeLanes() && activeForHost() };
  callHost(() => {
    try {
      visit.lanes = lanes();
      run(visit);
    } catch (thrown) {
      throw new KernelFailure(`the ${who} failed: ${describeThrown(thrown)}`, visit.lane);
    }
  });
}

function eachActive(who: string, lanes: () => number, step: (lane: number) => void): void {
  forLanes(who, lanes, (visit) => {
    for (visit.lane = 0; visit.lane < visit.lanes; visit.lane++)
      if (visit.isActive?.(visit.lane) !== false) step(visit.lane);
  });
}

const copyOut = (from: LaneArray, lane: number, to: Float64Array) => {
  for (let i = 0; i < to.length; i++) to[i] = from.read(lane, i);
};

const invalidArm = (chosen: unknown, arms: number) =>
  new Error(`choose returned ${chosen}, but an arm is a whole number from 0 to ${arms - 1}`);

export function tracedPolicy(definition: PlainPolicy): Policy {
  const trace: Policy['trace'] = ({ arms, fixed, running, lanes, random }) => {
    const dimension = fixed(({ rewards }) => rewards.context?.dimension ?? 0);
    const randomOf = plainRandom(random);
    const learners: PlainLearner[] = [];
    const [arm, round] = [laneArray(1, 'int').exposed(), laneArray(1, 'int').exposed()];
    const [number, features] = [laneArray(1).exposed(), laneArray(Math.max(1, arms * dimension)).exposed()];
    const view = { round: 0, t: 0, features: new Float64Array(arms * dimension) };
    const played = new Float64Array(dimension);
    const show = (first: Int | number, feature: (j: Int) => Parameters<LaneArray['set']>[1]) => {
      if (dimension > 0) loop(dimension, (j) => features.set(j.add(first), feature(j)));
    };
    return {
      start: () =>
        eachActive('policy', lanes, (lane) => {
          const { parameters, horizon, rewards, feedback, options } = running();
          learners[lane] = definition.create({
            parameters,
            arms,
            horizon,
            rewards,
            feedback,
            options,
            random: randomOf(lane),
          });
        }),
      choose(now) {
        round.set(0, now.round);
        number.set(0, now.t);
        if (dimension > 0) loop(arms, (other) => show(other.mul(dimension), (j) => now.feature(other, j)));
        forLanes('policy', lanes, (visit) => {
          const { isActive } = visit;
          const [arms32, rounds, counts] = [
            arm.slot.data as Int32Array,
            round.slot.data as Int32Array,
            number.slot.data as Float64Array,
          ];
          const { stride } = number.slot;
          for (let lane = 0, count = visit.lanes; lane < count; lane++) {
            if (isActive && !isActive(lane)) continue;
            const group = (lane >> 2) * stride;
            visit.lane = lane;
            view.round = rounds[2 * group + (lane & 3)];
            view.t = counts[group + (lane & 3)];
            if (dimension > 0) copyOut(features, lane, view.features);
            const chosen = learners[lane].choose(view);
            if (!(chosen === (chosen | 0) && chosen >= 0 && chosen < arms)) throw invalidArm(chosen, arms);
            arms32[2 * group + (lane & 3)] = chosen;
          }
        });
        return arm.get();
      },
      learn(play) {
        arm.set(0, play.arm);
        number.set(0, play.reward);
        show(0, play.feature);
        forLanes('policy', lanes, (visit) => {
          const { isActive } = visit;
          const [arms32, rewards, { stride }] = [
            arm.slot.data as Int32Array,
            number.slot.data as Float64Array,
            number.slot,
          ];
          for (let lane = 0, count = visit.lanes; lane < count; lane++) {
            if (isActive && !isActive(lane)) continue;
            const group = (lane >> 2) * stride;
            visit.lane = lane;
            if (dimension > 0) copyOut(features, lane, played);
            learners[lane].update?.(arms32[2 * group + (lane & 3)], rewards[group + (lane & 3)], played);
          }
        });
      },
    };
  };
  return { ...definition, trace };
}

export function tracedEnvironment(definition: PlainEnvironment): Environment {
  const trace: Environment['trace'] = ({ arms, fixed, running, lanes, random, noise }) => {
    const { dimension, common } = fixed(({ facts }) => facts.context ?? { dimension: 0, common: true });
    const changing = fixed(({ facts }) => facts.changing === true);
    const [randomOf, noiseOf] = [plainRandom(random), plainRandom(noise)];
    const worlds: PlainWorld[] = [];
    const shown = dimension * (common ? 1 : arms);
    const [means, features] = [laneArray(arms).exposed(), laneArray(Math.max(1, shown)).exposed()];
    const [arm, round, reward] = [laneArray(1, 'int').exposed(), laneArray(1, 'int').exposed(), laneArray(1).exposed()];
    const copyIn = (name: string, from: ArrayLike<number> | undefined, to: LaneArray, lane: number, length: number) => {
      for (let i = 0; i < length; i++) {
        if (!Number.isFinite(from?.[i])) throw new Error(`${name} must hold ${length} finite numbers`);
        to.write(lane, i, from?.[i] as number);
      }
    };
    const eachWorld = (step: (lane: number) => void) => eachActive('environment', lanes, step);
    return {
      start: () =>
        eachWorld((lane) => {
          worlds[lane] = definition.create({ ...running(), random: randomOf(lane), noise: noiseOf(lane) });
          if (!changing) copyIn('means', worlds[lane].means, means, lane, arms);
        }),
      observe(now) {
        round.set(0, now);
        eachWorld((lane) => {
          const world = worlds[lane];
          world.observe?.(round.read(lane));
          if (changing) copyIn('means', world.means, means, lane, arms);
          copyIn('features', world.features, features, lane, shown);
        });
      },
      mean: (which) => means.get(which),
      feature: (which, j) => features.get(common ? j : which.mul(dimension).add(j)),
      pull(chosen) {
        arm.set(0, chosen);
        eachWorld((lane) => reward.write(lane, 0, worlds[lane].pull(arm.read(lane), round.read(lane))));
        return reward.get();
      },
    };
  };
  return { ...definition, trace };
}

/** Reward noise for `generator: stdlib`. */
export function stdlibNormals(noise: Stream, tile: { lanes: number }) {
  const [randomOf, draws] = [plainRandom(noise), laneArray(1).exposed()];
  let samplers: (() => number)[] = [];
  return {
    start: () =>
      callHost(() => {
        samplers = Array.from({ length: tile.lanes }, (_, lane) =>
          normal.factory(0, 1, { prng: randomOf(lane).uniform as never }),
        );
      }),
    draw() {
      const active = activeForHost();
      callHost(() => {
        for (let lane = 0; lane < tile.lanes; lane++) if (active(lane)) draws.write(lane, 0, samplers[lane]());
      });
      return draws.get();
    },
  };
}
