import type { EnvironmentDefinition } from '../model/environment.ts';
import { contextualEnvironments } from './contextual/index.ts';
import { familyEnvironments } from './families/index.ts';
import { loggedEnvironments } from './logged/index.ts';

export const environments: readonly EnvironmentDefinition[] = [
  ...familyEnvironments,
  ...contextualEnvironments,
  ...loggedEnvironments,
];
