import { environments } from '../environments/index.ts';
import { SettingError } from '../messages/errors.ts';
import type { Component, Resources } from '../model/cell.ts';
import type { EnvironmentDefinition } from '../model/environment.ts';
import type { PolicyDefinition } from '../model/policy.ts';
import { policies } from '../policies/index.ts';

async function load<Definition extends { type?: string }>(
  kind: 'policy' | 'environment',
  builtIn: readonly Definition[],
  { type, module }: Component,
  { paths }: Resources,
): Promise<Definition> {
  if (module) return (await import('./modules.ts')).loadModule<Definition>(kind, module, paths[module.hash]);
  const definition = builtIn.find((known) => known.type === type);
  if (!definition) throw new SettingError(`${kind}.type`, `there is no ${kind} "${type}"`);
  return definition;
}

/** The definition of a built-in policy, or of a user's. */
export const loadPolicy = (component: Component, resources: Resources): Promise<PolicyDefinition> =>
  load('policy', policies, component, resources);

export const loadEnvironment = (component: Component, resources: Resources): Promise<EnvironmentDefinition> =>
  load('environment', environments, component, resources);
