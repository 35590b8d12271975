import { type Real, real, type Stream } from '../../kernel/index.ts';
import type { EnvironmentSetup } from '../../model/environment.ts';
import { mentionsRare, refined, traceCoinUniform } from '../draws.ts';

/**
 * One round's random numbers. They are drawn whichever arm is played, so that policies are compared on common random
 * numbers.
 */
export interface Noise {
  /** A cheap uniform, fine enough to compare with any probability in the spec. */
  coin: Real;
  normal: Real;
  /** Seeded anew each round, for samplers that draw a varying number of times. */
  stream: Stream;
  /** A uniform of two words, since a rare value may matter to the mean. */
  uniform: Real;
}

const ROUND_STREAM = 16;

/** Draws only what is needed. The rest must not be read. */
export function traceNoise(
  setup: Pick<EnvironmentSetup, 'fixed' | 'noise' | 'normalNoise' | 'stream'>,
  needs: readonly (keyof Noise)[],
): () => Noise {
  const { noise } = setup;
  const rare = needs.includes('coin') && setup.fixed(({ parameters }) => mentionsRare(parameters));
  const coin = traceCoinUniform(setup, rare);
  const stream = needs.includes('stream') ? setup.stream(ROUND_STREAM) : undefined;
  const ifNeeded = (need: keyof Noise, draw: () => Real) => (needs.includes(need) ? draw() : real(Number.NaN));

  function reseeded(): Stream {
    if (!stream) return noise;
    for (let i = 0; i < stream.state.length; i++) stream.state.set(i, noise.word());
    return stream;
  }

  return () => ({
    coin: ifNeeded('coin', coin),
    normal: ifNeeded('normal', setup.normalNoise),
    stream: reseeded(),
    uniform: ifNeeded('uniform', () => refined(noise.uniform(), noise.uniform())),
  });
}
