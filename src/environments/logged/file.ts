import type { Dataset } from '../../data/dataset.ts';
import type { Mark } from '../../data/numbers.ts';
import { InputError, SettingError } from '../../messages/errors.ts';
import type { Resources } from '../../model/cell.ts';
import type { Facts } from '../../model/environment.ts';
import { parameter, type ValuesOf } from '../../model/parameters.ts';

export const fileParameters = {
  file: parameter.file({ doc: 'A CSV, Parquet or Arrow file' }),
  arm: parameter.text({ doc: 'The column that names the arm' }),
  decimal: parameter.choice(['point', 'comma'], {
    doc: 'The decimal mark, for a file whose numbers do not show it',
    optional: true,
  }),
};

const MARKS = { point: '.', comma: ',' } as const;

/** Runs a loader on the file, and names the file in whatever it refuses. */
export async function loadFile(
  { file, decimal }: ValuesOf<typeof fileParameters>,
  paths: Resources['paths'],
  load: (path: string, mark?: Mark) => Promise<Dataset>,
): Promise<Dataset> {
  try {
    return await load(paths[file.hash], decimal && MARKS[decimal]);
  } catch (error) {
    throw error instanceof InputError ? new SettingError('environment.file', `${file.path}: ${error.message}`) : error;
  }
}

export const describeRewards = ({ arms, binary, low, high, means }: Dataset): Facts => ({
  arms: arms.length,
  names: arms,
  range: [low, high],
  ...(binary ? { model: 'bernoulli' } : { centre: means[0] }),
});
