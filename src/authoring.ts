export { exploreOr, exploreOrDraw, exploring } from './choice/explore.ts';
export { highest } from './choice/highest.ts';
export { type IndexRule, indexRule, widthRule } from './choice/index-rule.ts';
export { bernoulliKl, klUpperBound } from './choice/kl.ts';
export { armWeights, type Weights } from './choice/weights.ts';
export * from './kernel/index.ts';
export { SettingError } from './messages/errors.ts';
export type { Arm, ArmStatistics } from './model/arm-statistics.ts';
export type { Environment, EnvironmentSetup, Facts, PlainEnvironment, PlainWorld, World } from './model/environment.ts';
export { defineEnvironment } from './model/environment.ts';
export { parameter } from './model/parameters.ts';
export type {
  Learner,
  PlainLearner,
  PlainPolicy,
  PlainRandom,
  PlainRound,
  Play,
  Policy,
  PolicySetup,
  Round,
} from './model/policy.ts';
export { definePolicy, withStreak } from './model/policy.ts';
