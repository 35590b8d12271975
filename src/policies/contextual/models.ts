import type { Int, Play, PolicySetup, Real, Round } from '../../authoring.ts';

export type Setup = Pick<PolicySetup, 'arms' | 'random'>;

/** Given θ̂·x and xᵀV⁻¹x before a reward: θ̂ moves by `step` · V⁻¹x, and then V gains `weight` · xxᵀ. */
export type Likelihood = (reward: Real, mean: Real, variance: Real) => { step: Real; weight: Real };

export interface Design {
  /** The number of features. */
  d: number;
  perArm: boolean;
  ridge: Real;
  likelihood: Likelihood;
}

export type Score<Context> = (arm: Int, x: Context) => Real;

/** The arms' regressions, which take a context in the form that suits them. */
export interface Models<Context> {
  start(): void;
  learn(play: Play): void;
  /** Each arm's context in this round. */
  contexts(feature: Round['feature']): (arm: Int) => Context;
  /** θ̂·x */
  mean: Score<Context>;
  /** xᵀV⁻¹x */
  variance: Score<Context>;
  /** θ·x for one draw θ ~ N(θ̂, scale² V⁻¹), where all arms share a model. */
  sampleShared?(scale: Real): Score<Context>;
}
