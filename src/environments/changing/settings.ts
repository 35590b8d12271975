import { SettingError } from '../../messages/errors.ts';
import { parameter, type ValuesOf } from '../../model/parameters.ts';
import { listForArms } from '../lists.ts';
import { anyNumber, extent, type Interval, LARGEST } from '../magnitude.ts';
import { checkMeans } from '../means.ts';

const change = parameter.object(
  {
    after: parameter.integer({ doc: 'The last round of the earlier means', min: 1 }),
    means: listForArms(anyNumber("An arm's mean"), { doc: 'The new means' }),
  },
  { doc: 'New means from the next round on' },
);

/** The keys by which an environment's means change. */
export const changeParameters = {
  changes: parameter.list(change, { doc: 'Sudden changes, in the order of their rounds', optional: true }),
  walk: parameter.number({
    doc: 'The standard deviation of the normal step that each mean takes between rounds',
    optional: true,
    min: 0,
    max: LARGEST,
  }),
  trend: parameter.number({
    doc: 'What every mean gains from round to round',
    optional: true,
    min: -LARGEST,
    max: LARGEST,
  }),
  season: parameter.object(
    {
      amplitude: anyNumber('The height of the wave'),
      period: parameter.number({ doc: 'Its length in rounds', above: 2 }),
    },
    { doc: 'Adds `amplitude` · sin(2π (round − 1) / `period`) to every mean', optional: true },
  ),
};

export type Changes = ValuesOf<typeof changeParameters>;

/** Whether some amount is added to all means alike. */
export const isShifting = ({ trend, season }: Changes): boolean => Boolean(trend || season?.amplitude);

export const isChanging = (given: Changes): boolean =>
  Boolean(given.changes?.length || given.walk) || isShifting(given);

/** `limits` are those of each arm's mean. */
export function checkChanges({ changes = [] }: Changes, limits: readonly Interval[]): void {
  for (const [i, { after, means }] of changes.entries()) {
    if (i > 0 && after <= changes[i - 1].after) {
      throw new SettingError(
        `environment.changes.${i}.after`,
        `it is ${after}, but must be later than the change before it, which is after ${changes[i - 1].after}`,
      );
    }
    checkMeans(`changes.${i}.means`, means, limits);
  }
}

/**
 * How low and high an arm's mean gets within the horizon, if it starts within `start` and its walk strays no further
 * than `steps` of its standard deviation.
 */
export function reachOf(
  { changes = [], walk, trend = 0, season }: Changes,
  {
    arm,
    start,
    limits,
    horizon,
    steps,
  }: { arm: number; start: Interval; limits: Interval; horizon: number; steps: number },
): Interval {
  const later = changes.filter(({ after }) => after < horizon).map(({ means }) => means[arm]);
  const [low, high] = extent([...start, ...later]);
  const swing = (walk ? walk * steps : 0) + Math.abs(season?.amplitude ?? 0);
  const gain = trend * (horizon - 1);
  return [Math.max(limits[0], low - swing + Math.min(gain, 0)), Math.min(limits[1], high + swing + Math.max(gain, 0))];
}
