import type { EnvironmentDefinition } from '../../model/environment.ts';
import empirical from './empirical.ts';
import replay from './replay.ts';

export const loggedEnvironments: readonly EnvironmentDefinition[] = [empirical, replay];
