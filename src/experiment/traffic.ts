import { SettingError } from '../messages/errors.ts';
import type { PolicyOptions } from '../model/settings.ts';

export function checkFloor({ floor: least = 0 }: PolicyOptions, arms: number): void {
  if (least * arms <= 1 + 1e-9) return;
  throw new SettingError(
    'policy.floor',
    `${arms} arms cannot each have ${least} of the traffic: the most is 1/${arms}`,
  );
}
