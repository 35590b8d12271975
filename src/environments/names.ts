import { SettingError } from '../messages/errors.ts';
import { parameter } from '../model/parameters.ts';
import { checkLength } from './lists.ts';

export const namesParameter = {
  names: parameter.list(parameter.text({ doc: "An arm's name" }), {
    doc: 'A name for each arm, shown in the results',
    optional: true,
  }),
};

export function checkedNames(names: readonly string[] | undefined, arms: number, key = 'names') {
  checkLength(key, names, arms);
  const seen = new Set<string>();
  for (const name of names ?? []) {
    if (seen.has(name)) throw new SettingError(`environment.${key}`, `two arms are named ${JSON.stringify(name)}`);
    seen.add(name);
  }
  return names;
}
