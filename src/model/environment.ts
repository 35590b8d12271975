import type { Bool, Int, Real, Stream } from '../kernel/index.ts';
import type { Resources } from './cell.ts';
import type { Inputs, Traced } from './inputs.ts';
import type { ObserverFactory } from './observer.ts';
import type { Documented, Parameters, ValuesOf } from './parameters.ts';
import type { PlainRandom } from './policy.ts';

/** What a policy may know of its environment. */
export interface Rewards {
  arms: number;
  /** The least and greatest possible reward; unbounded if left out. */
  range?: readonly [number, number];
  /** The family, where policies have a matching model. A `bernoulli` reward is always 0 or 1. */
  model?: 'bernoulli' | 'gaussian';
  /** The known standard deviation of each arm. */
  sds?: readonly number[];
  /** The greatest standard deviation of an arm's reward, or a stand-in where none exists; by default that of `sds`. */
  spread?: number;
  /** Features shown before each choice; `common` if all arms show the same ones. */
  context?: { dimension: number; common: boolean };
}

/** All that is known of an environment before it runs. */
export interface Facts extends Rewards {
  names?: readonly string[];
  /** The true means, where they are the same in every round and replicate. */
  means?: readonly number[];
  /** Means differ from round to round, as they do with a context. */
  changing?: boolean;
  /** Nobody knows the means, so there is no regret. */
  unknownMeans?: boolean;
  /** A replicate may run out of rounds before the horizon. */
  finite?: boolean;
  /** A typical reward. Sums are kept around it, which matters when rewards are far larger than their spread. */
  centre?: number;
  /** Roughly the nanoseconds that a round takes here, if more than a few. */
  cost?: number;
}

export interface EnvironmentSetting<P extends Parameters = Parameters, Data = unknown> {
  parameters: ValuesOf<P>;
  horizon: number;
  /** What `load` returned. */
  data: Data;
}

export interface EnvironmentSetup<P extends Parameters = Parameters, Data = unknown>
  extends Inputs<EnvironmentSetting<P, Data> & { facts: Facts; seed: number }> {
  parameters: Traced<ValuesOf<P>>;
  arms: number;
  horizon: Real;
  /** For instances and contexts. */
  random: Stream;
  /** For rewards. Draw as often whichever arm is played, and cells will face the same luck. */
  noise: Stream;
  /** Standard normal reward noise from the study's generator. */
  normalNoise(): Real;
  /** A further stream, named by a number from 16 up. */
  stream(purpose: number): Stream;
  /** The replicate in a lane, from 0, for use inside `callHost`. */
  replicateIn(lane: number): number;
  /** The lanes in use, for the same. */
  lanes(): number;
}

/** A pull that may not count. */
export interface Attempt {
  reward: Real;
  /** Observe again and ask the policy again, in the same round. */
  declined?: Bool;
  /** The replicate ends before this round. Needs `finite`. */
  exhausted?: Bool;
}

/** One replicate's environment. Arms are indices from 0, and rounds count from 1. */
export interface World {
  start?(): void;
  /** Before each choice. */
  observe?(round: Int): void;
  /** The arm's true mean in this round. Needed unless the facts give `means` or `unknownMeans`. */
  mean?(arm: Int): Real;
  /** The greatest of those, if that is quicker than comparing them all. */
  best?(): Real;
  feature?(arm: Int, index: Int): Real;
  /** `mean` is the arm's in this round, which the engine has at hand. */
  pull(arm: Int, round: Int, mean: Real): Real | Attempt;
}

interface EnvironmentBase<P extends Parameters, Data> extends Documented<P> {
  /** Reads users' files, once for each `dataKey`. The result is sent to workers, so keep it in shared memory. */
  load?(parameters: ValuesOf<P>, paths: Resources['paths']): Promise<Data>;
  /** What the loaded data depends on; all the parameters if left out. */
  dataKey?(parameters: ValuesOf<P>): unknown;
  /** Throws a SettingError for settings that do not fit together. */
  describe(setting: EnvironmentSetting<P, Data>): Facts;
  observer?: ObserverFactory;
}

export interface Environment<P extends Parameters = Parameters, Data = unknown> extends EnvironmentBase<P, Data> {
  trace(setup: EnvironmentSetup<P, Data>): World;
}

/** One replicate's environment in plain TypeScript. */
export interface PlainWorld {
  /** The true means. If the facts say `changing`, they are read again after each `observe`. */
  means: ArrayLike<number>;
  /** The context: `features[arm * dimension + j]`, or `features[j]` where it is common to all arms. */
  features?: ArrayLike<number>;
  observe?(round: number): void;
  pull(arm: number, round: number): number;
}

export interface PlainEnvironment<P extends Parameters = Parameters, Data = unknown> extends EnvironmentBase<P, Data> {
  create(setting: EnvironmentSetting<P, Data> & { random: PlainRandom; noise: PlainRandom }): PlainWorld;
}

/** Gives an environment its types: `trace` for the vector API, or `create` for plain TypeScript. */
export function defineEnvironment<P extends Parameters, Data = undefined>(
  definition: Environment<P, Data> | PlainEnvironment<P, Data>,
): Environment | PlainEnvironment {
  return definition as unknown as Environment | PlainEnvironment;
}
