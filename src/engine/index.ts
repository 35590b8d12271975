export { loadEnvironment, loadPolicy } from './definitions.ts';
export { environmentArms } from './open.ts';
export { knownPlans, planCell } from './plan.ts';
export { mergeTallies } from './tally.ts';
export type * from './types.ts';
