import { SettingError } from '../messages/errors.ts';
import { type Parameter, parameter } from '../model/parameters.ts';
import { MAX_ARMS } from '../model/settings.ts';

/** A list with one item for each arm. */
export const listForArms = <Item extends Parameter, const Rules extends { doc: string; optional?: boolean }>(
  item: Item,
  rules: Rules,
) => parameter.list<Item, Rules>(item, { ...rules, minLength: 1, maxLength: MAX_ARMS });

/** Refuses an environment's list unless it has one item for each arm. */
export function checkLength(key: string, list: readonly unknown[] | undefined, arms: number): void {
  if (list && list.length !== arms) {
    throw new SettingError(`environment.${key}`, `it has ${list.length} values for ${arms} arms`);
  }
}
