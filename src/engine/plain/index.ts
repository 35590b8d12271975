import normal from '@stdlib/random-base-normal';
import { laneArray } from '../../kernel/index.ts';
import type { Opened } from '../open.ts';
import type { Normals } from '../trace/environment.ts';
import type { Definitions } from '../trace/simulation.ts';
import { PURPOSES, type Tracing } from '../trace/tracing.ts';
import { tracePlainEnvironment } from './environment.ts';
import { hostCalls, randomOfLane } from './host.ts';
import { tracePlainPolicy } from './policy.ts';

/** Reward noise for `generator: stdlib`. */
function stdlibNormals({ stream, tile }: Tracing): Normals {
  const [randomOf, draws] = [randomOfLane(stream(PURPOSES.noise)), laneArray(1).exposed()];
  const { eachActive } = hostCalls('environment', tile);
  const samplers: (() => number)[] = [];
  return {
    start: () =>
      eachActive((lane) => {
        samplers[lane] = normal.factory(0, 1, { prng: randomOf(lane).uniform as never });
      }),
    draw() {
      eachActive((lane) => draws.write(lane, 0, samplers[lane]()));
      return draws.get();
    },
  };
}

/** A cell's definitions, with whatever runs on the host made into steps of a kernel. */
export const withHostCode = (tracing: Tracing, { environment, policy }: Opened): Definitions => ({
  environment:
    'create' in environment
      ? { ...environment, trace: (setup) => tracePlainEnvironment(environment, setup, tracing.tile) }
      : environment,
  policy: 'create' in policy ? { trace: (setup) => tracePlainPolicy(policy, setup, tracing.tile) } : policy,
  normals: tracing.fixed(({ cell }) => cell.generator === 'stdlib') ? stdlibNormals(tracing) : undefined,
});
