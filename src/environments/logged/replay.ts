import type { Dataset } from '../../data/dataset.ts';
import { keptRows } from '../../data/draw.ts';
import { matcher } from '../../data/header.ts';
import { type Bool, floor, type Int, laneArray, logPositive } from '../../kernel/index.ts';
import * as maths from '../../maths/elementary.ts';
import { SettingError } from '../../messages/errors.ts';
import { defineEnvironment } from '../../model/environment.ts';
import { parameter } from '../../model/parameters.ts';
import { dimensionOf, traceContexts } from './contexts.ts';
import { column, describeRewards, fileParameters, loadFiles } from './file.ts';
import { checkReplayable } from './replayable.ts';
import { dataKey, dataObserver } from './resampling.ts';
import { traceRewards } from './rewards.ts';
import type { DataSetup } from './rows.ts';

const MAX_DIMENSION = 1000;

const columnList = (doc: string) =>
  parameter.list(column({ doc: 'A column' }), { doc, optional: true, maxLength: MAX_DIMENSION });

/**
 * A replicate draws as many rows as the log has, with replacement. Those that rejection sampling would throw away are
 * only counted, by a geometric draw, so a round's cost does not depend on the propensities. The function moves on to
 * the next kept row of an arm, or of any, and says whether the log ended first.
 */
function traceSkipping({ arms, input, table, noise }: DataSetup): (arm?: Int) => Bool {
  const scaleOf = (log: Dataset, firstArm: number, endArm: number) =>
    1 / maths.log1p(-Math.min(1, keptRows(log, firstArm, endArm) / log.rows));
  const ofArm = table(arms, ({ data }) => data.arms.map((_, arm) => scaleOf(data, arm, arm + 1)));
  const ofAny = input(({ data }) => scaleOf(data, 0, data.arms.length));
  const rows = input(({ data }) => data.rows);
  const used = laneArray(1);
  return (arm) => {
    const skipped = floor(logPositive(noise.uniform()).mul(arm ? ofArm.get(arm) : ofAny));
    return used.add(0, skipped.add(1)).gt(rows);
  };
}

export default defineEnvironment({
  type: 'replay',
  summary: "Replays bootstrap resamples of a log, keeping the rows whose arm is the policy's choice",
  source:
    'Li, Chu, Langford and Wang (2011), "Unbiased offline evaluation of contextual-bandit-based news article recommendation algorithms"',
  parameters: {
    ...fileParameters,
    arm: column({ doc: 'The column that names the arm' }),
    reward: column({ doc: 'The column of rewards' }),
    propensity: column({
      doc: 'The column of probabilities with which the logged arms were chosen; needed unless the choice was uniform',
      optional: true,
    }),
    features: columnList('Columns shown to the policy before each choice'),
    categories: columnList('Features whose values are names, even if they look like numbers'),
  },
  dataKey,
  observer: dataObserver,
  async load(settings, paths): Promise<Dataset> {
    const { loadLog } = await import('../../data/log.ts');
    const matches = matcher([settings.arm, settings.reward].map(String));
    for (const key of ['features', 'categories'] as const) {
      const known = settings[key]?.find((name) => matches(name).length > 0);
      if (known)
        throw new SettingError(`environment.${key}`, `"${known}" is not known before the choice; leave it out`);
    }
    return loadFiles(settings, paths, async (input) =>
      checkReplayable(await loadLog(input, settings), settings.propensity),
    );
  },
  describe({ data }) {
    const dimension = data.features ? dimensionOf(data.features) : 0;
    if (dimension > MAX_DIMENSION) {
      const reason = `they make ${dimension} numbers, with one for each category; the limit is ${MAX_DIMENSION}`;
      throw new SettingError('environment.features', reason);
    }
    return {
      ...describeRewards(data),
      unknownMeans: true,
      finite: true,
      declines: data.features !== undefined,
      context: data.features && { dimension, common: true },
      cost: data.features ? data.arms.length * (50 + 5 * dimension) : data.binary ? 3 : 20,
    };
  },
  trace(setup) {
    const runsOut = traceSkipping(setup);
    if (!setup.fixed(({ data }) => data.features !== undefined)) {
      const { start, pull } = traceRewards(setup);
      return { start, pull: (arm) => ({ reward: pull(arm), exhausted: runsOut(arm) }) };
    }
    const contexts = traceContexts(setup);
    return {
      ...contexts,
      pull(arm) {
        const attempt = contexts.pull(arm);
        return { ...attempt, exhausted: runsOut(attempt.declined ? undefined : arm) };
      },
    };
  },
});
