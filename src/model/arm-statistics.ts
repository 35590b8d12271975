import type { Int, Real } from '../kernel/index.ts';
import type { Numeric, Value } from '../kernel/value.ts';

/** What has been learnt of one arm. */
export interface Arm {
  /** Its index, from 0. */
  readonly number: Int;
  readonly n: Real;
  readonly sum: Real;
  /** Meaningless while n is 0. */
  readonly mean: Real;
  /** The summed squared deviations from the mean. */
  readonly squares: Real;
  /** With divisor n. */
  readonly variance: Real;
  /** 1 / √n. */
  readonly inverseRootN: Real;
}

export type Term<T extends Numeric = 'real'> = (arm: Arm) => Value<T>;

/** What a policy has learnt. It is up to date whenever a policy's code runs, and only what is read is kept. */
export interface ArmStatistics {
  of(arm: Int): Arm;
  /** How many of the t rewards learnt still count. */
  total(t: Real): Real;
  /** How many arms have no reward that counts. */
  unseen(): Real;
  /** The same term, but computed only when its arm learns. It may depend on nothing but that arm and the parameters. */
  cached<T extends Numeric = 'real'>(term: Term<T>, type?: T): Term<T>;
  /** The same for a term of n alone, which is looked up in a table. */
  ofCount(term: (n: Real) => Real): Term;
}

/** Statistics that forget, such as those of a sliding window. */
export interface Memory extends ArmStatistics {
  start?(): void;
  /** Takes in the t-th reward. */
  learn(arm: Int, reward: Real, t: Real): void;
}
