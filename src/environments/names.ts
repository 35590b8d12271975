import { SettingError } from '../messages/errors.ts';
import { parameter } from '../model/parameters.ts';

export const namesParameter = {
  names: parameter.list(parameter.text({ doc: "An arm's name" }), {
    doc: 'A name for each arm, shown in the results',
    optional: true,
  }),
};

/** Refuses an environment's list unless it has one entry for each arm. */
export function checkLength(key: string, list: readonly unknown[] | undefined, arms: number): void {
  if (list && list.length !== arms) {
    throw new SettingError(`environment.${key}`, `it has ${list.length} values for ${arms} arms`);
  }
}

export function checkedNames(names: readonly string[] | undefined, arms: number, key = 'names') {
  checkLength(key, names, arms);
  const seen = new Set<string>();
  for (const name of names ?? []) {
    if (seen.has(name)) throw new SettingError(`environment.${key}`, `two arms are named ${JSON.stringify(name)}`);
    seen.add(name);
  }
  return names;
}
