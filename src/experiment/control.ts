import { SettingError } from '../messages/errors.ts';
import { suggest } from '../messages/suggest.ts';
import type { Facts } from '../model/facts.ts';
import type { Inference } from '../model/settings.ts';

function refuse(reason: string): never {
  throw new SettingError('inference.control', reason);
}

/** The index of the arm that the others are compared with. */
export function controlOf(inference: Inference | undefined, { arms, names }: Pick<Facts, 'arms' | 'names'>): number {
  const control = inference?.control;
  if (control === undefined) return 0;
  const named = names?.indexOf(String(control)) ?? -1;
  if (typeof control === 'string') {
    if (!names) refuse(`the arms have no names, so "${control}" is none of them; give a number from 1 to ${arms}`);
    if (named < 0) refuse(`no arm is named "${control}"; ${suggest(control, names)}`);
    return named;
  }
  if (named >= 0 && named !== control - 1) {
    refuse(`${control} is the name of arm ${named + 1}, and a bare number is a position; write a name in quotes`);
  }
  if (control > arms) refuse(`it is ${control}, and there are ${arms} arms`);
  return control - 1;
}
