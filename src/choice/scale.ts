/** For policies whose papers assume rewards in [0, 1], or a standard deviation of at most 1. */
import { type Real, real } from '../kernel/index.ts';
import { SettingError } from '../messages/errors.ts';
import { derived } from '../model/derived.ts';
import type { Rewards } from '../model/facts.ts';
import type { Inputs } from '../model/inputs.ts';

export const isWithinUnit = ({ range }: Rewards): boolean => range !== undefined && range[0] >= 0 && range[1] <= 1;

export const widthOf = ({ range }: Rewards): number => (range ? range[1] - range[0] : Infinity);

function scaleParameter(deviations: number, words: string, min: number) {
  const doc = `The scale of the rewards; by default their range or, if they have no bounds, ${words}, and at least 1`;
  return derived({ doc, min, max: 1e100 }, ({ rewards }) =>
    Math.max(1, widthOf(rewards) < Infinity ? widthOf(rewards) : deviations * (rewards.spread ?? 0)),
  );
}

/** For a formula that takes a standard deviation of 1. One that divides by the scale gives a least value. */
export const sdScale = (min = 0) => scaleParameter(1, 'their standard deviation', min);

/** For a formula that takes rewards in [0, 1], which by Hoeffding's lemma act like a standard deviation of ½. */
export const rangeScale = (min = 0) => scaleParameter(2, 'twice their standard deviation', min);

interface ScaledCell {
  parameters: { scale: number };
  rewards: Rewards;
}

/** The reward that stands for 0. */
const originOf = ({ rewards }: ScaledCell): number =>
  isWithinUnit(rewards) || !Number.isFinite(rewards.range?.[0]) ? 0 : (rewards.range?.[0] as number);

/** Maps a reward, or the sum of so many, to the unit interval: less the least possible one, over `scale`. */
export function toUnit({ fixed, input }: Inputs<ScaledCell>): (sum: Real, count?: Real) => Real {
  if (fixed((cell) => cell.parameters.scale === 1 && originOf(cell) === 0)) return (sum) => sum;
  const [origin, factor] = [input(originOf), input(({ parameters }) => 1 / parameters.scale)];
  return (sum, count = real(1)) => sum.sub(origin.mul(count)).mul(factor);
}

function refusal({ range }: Rewards, key: string, needs: string, fix: string): SettingError {
  const given = range?.every(Number.isFinite) ? `lie in [${range.join(', ')}]` : 'are unbounded';
  return new SettingError(key, `this policy needs rewards ${needs}, but the environment's ${given}; ${fix}`);
}

/** Refuses rewards outside [0, 1], for a policy whose maths needs them there. */
export function checkUnitRewards(rewards: Rewards, key: string, fix: string): void {
  if (!isWithinUnit(rewards)) throw refusal(rewards, key, 'in [0, 1]', fix);
}

/** The same for a policy that uses `toUnit`. */
export function checkBoundedRewards(cell: ScaledCell, fix: string): void {
  const { rewards, parameters } = cell;
  const needs = 'in [0, 1] once they are divided by `scale`';
  if (widthOf(rewards) === Infinity) throw refusal(rewards, 'policy.type', needs, fix);
  const fits = (rewards.range?.[1] as number) - originOf(cell) <= parameters.scale;
  if (!fits) throw refusal(rewards, 'policy.scale', needs, 'leave it out');
}
