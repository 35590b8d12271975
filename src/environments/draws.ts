import type { Real } from '../kernel/index.ts';
import type { EnvironmentSetup } from '../model/environment.ts';

/** Nearer than this to 0 or 1, a step of 2^-32 would be a visible share of a probability. */
const RARE = 1e-4;
const FINE_NOISE = 5;

const isRare = (p: unknown): boolean => typeof p === 'number' && p * (1 - p) > 0 && p * (1 - p) < RARE;

/** Whether any number within the value is a probability that needs a fine draw. */
export const mentionsRare = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).some(mentionsRare) : isRare(value);

/** One uniform with the gaps between its steps filled by another. */
export const refined = (coarse: Real, fine: Real): Real => coarse.add(fine.sub(0.5).mul(2 ** -32));

/**
 * The uniform that decides a reward of 0 or 1. It takes one word of noise; where a chance is `rare`, a second comes
 * from a stream of its own, so that cells with and without it share their random numbers.
 */
export function traceCoinUniform(setup: Pick<EnvironmentSetup, 'noise' | 'stream'>, rare: boolean): () => Real {
  const fine = rare ? setup.stream(FINE_NOISE) : undefined;
  return () => (fine ? refined(setup.noise.uniform(), fine.uniform()) : setup.noise.uniform());
}

/** Rewards of 0 or 1. */
export function traceCoin(setup: Pick<EnvironmentSetup, 'noise' | 'stream'>, rare: boolean): (chance: Real) => Real {
  const uniform = traceCoinUniform(setup, rare);
  return (chance) => uniform().lt(chance).real();
}
