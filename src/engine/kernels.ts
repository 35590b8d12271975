import { compileKernel, type Kernel } from '../kernel/compile.ts';
import { KernelTooLarge } from '../kernel/failure.ts';
import * as maths from '../maths/elementary.ts';
import { SettingError } from '../messages/errors.ts';
import type { Environment } from '../model/environment.ts';
import { recordInputs } from '../model/inputs.ts';
import type { Policy } from '../model/policy.ts';
import type { Running } from './frame.ts';
import { blamingModule, type Opened } from './open.ts';
import { type Simulation, traceSimulation } from './simulation.ts';

export interface Compiled {
  kernel: Kernel;
  simulation: Simulation;
  fits(running: Running): boolean;
  load(running: Running): void;
}

const KEPT = 16;
const recent: Compiled[] = [];

/** Plain code keeps objects for each replicate, and runs quickest with few of them. */
const PLAIN_LANES = 32;
const FIRST_CACHE_BYTES = 32 * 1024;
const MOST_TILE_BYTES = 48 * 1024 * 1024;

/**
 * A small tile stays in the cache, but with few lanes the work done once a round would dominate. In a streak, most
 * rounds touch little of a replicate's state.
 */
function lanesFor(bytes: number, streaks = false): number {
  const wanted = streaks || 256 * bytes <= FIRST_CACHE_BYTES ? 256 : 128;
  return 2 ** Math.floor(maths.log2(Math.min(wanted, MOST_TILE_BYTES / bytes)));
}

/** The fields are listed because a spread with more keys after it is slow, and this runs for every cell. */
export function asRunning(opened: Opened, since = 0, guess = opened.cell.horizon): Running {
  const { cell, environment, data, facts, policy, setting, observers } = opened;
  return { cell, environment, data, facts, policy, setting, observers, since, guess };
}

async function compile(running: Running): Promise<Compiled> {
  const { cell, environment, policy } = running;
  const isPlain = 'create' in environment || 'create' in policy || cell.generator === 'stdlib';
  const plain = isPlain ? await import('./plain.ts') : undefined;
  const parts = {
    environment: ('create' in environment ? plain?.tracedEnvironment(environment) : environment) as Environment,
    policy: ('create' in policy ? plain?.tracedPolicy(policy) : policy) as Policy,
    plain,
  };
  const { inputs, fits, load } = recordInputs(running);
  const usersCode = (['policy', 'environment'] as const).filter((kind) => cell[kind].module);
  let simulation: Simulation | undefined;
  const build = () =>
    compileKernel(
      () => {
        simulation = traceSimulation(inputs, parts);
      },
      {
        lanesFor: (bytes) =>
          Math.min('create' in policy ? PLAIN_LANES : Number.POSITIVE_INFINITY, lanesFor(bytes, simulation?.streaks)),
        checkIndices: usersCode.some((kind) => 'trace' in running[kind]),
      },
    );
  try {
    const [kind = 'policy'] = usersCode;
    const kernel = blamingModule(kind, cell[kind], build);
    const same = (other: Running) => other.environment === environment && other.policy === policy;
    return { kernel, simulation: simulation as Simulation, load, fits: (other) => same(other) && fits(other) };
  } catch (error) {
    if (!(error instanceof KernelTooLarge)) throw error;
    throw new SettingError('policy', `${error.message}: use fewer arms, or a shorter batch, delay or window`);
  }
}

/** A kernel for the cell: one that was traced for a cell of the same shape, or a new one. */
export async function kernelFor(opened: Opened): Promise<Compiled> {
  const running = asRunning(opened);
  const place = recent.findIndex((compiled) => compiled.fits(running));
  const compiled = place < 0 ? await compile(running) : recent.splice(place, 1)[0];
  recent.unshift(compiled);
  let bytes = 0;
  const tooMany = recent.findIndex(({ kernel }, i) => {
    bytes += kernel.bytes;
    return i > 0 && (i >= KEPT || bytes > 2 * MOST_TILE_BYTES);
  });
  if (tooMany > 0) recent.length = tooMany;
  return compiled;
}
