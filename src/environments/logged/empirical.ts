import type { Dataset } from '../../data/dataset.ts';
import { SettingError } from '../../messages/errors.ts';
import { defineEnvironment } from '../../model/environment.ts';
import { parameter } from '../../model/parameters.ts';
import { describeRewards, fileParameters, loadFile } from './file.ts';
import { dataKey, dataObserver, isResampled } from './resampling.ts';
import { traceRewards } from './rewards.ts';

export default defineEnvironment({
  type: 'empirical',
  summary: "Resamples each arm's observed rewards, from a log or from a table of trials and successes",
  parameters: {
    ...fileParameters,
    reward: parameter.text({ doc: 'The column of rewards, in a file with one row for each play', optional: true }),
    trials: parameter.text({ doc: 'The column of trials, in a summary table', optional: true }),
    successes: parameter.text({ doc: 'The column of successes, in a summary table', optional: true }),
  },
  dataKey,
  observer: dataObserver,
  async load(settings, paths): Promise<Dataset> {
    const { arm, reward, trials, successes } = settings;
    if (reward !== undefined && trials === undefined && successes === undefined) {
      const { loadLog } = await import('../../data/log.ts');
      return loadFile(settings, paths, (path, mark) => loadLog(path, { arm, reward }, mark));
    }
    if (reward === undefined && trials !== undefined && successes !== undefined) {
      const { loadSummary } = await import('../../data/summary.ts');
      return loadFile(settings, paths, (path, mark) => loadSummary(path, { arm, trials, successes }, mark));
    }
    throw new SettingError('environment', 'name either the column `reward`, or the columns `trials` and `successes`');
  },
  describe: ({ parameters, data }) => ({
    ...describeRewards(data),
    means: isResampled(parameters) ? undefined : Array.from(data.means.subarray(0, data.arms.length)),
    cost: data.binary ? 0 : 8,
  }),
  trace: (setup) => traceRewards(setup),
});
