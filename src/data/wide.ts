import { InputError } from '../messages/errors.ts';
import type { Column, ColumnRequest, Plays } from './columns.ts';
import { batchesOf, onFile } from './formats.ts';
import { findColumns, matcher, simplify } from './header.ts';
import { type Input, readColumns } from './read.ts';
import { type ColumnName, type DataFile, quote } from './source.ts';
import { isTotalTitle } from './totals.ts';

/** Each of these arms has a column of its own, and so a buffer while it is read. */
const MAX_ARM_COLUMNS = 10_000;
/** Fewer rewards might rise by 1 a row by chance. */
const LEAST_ROW_NUMBERS = 5;
/** What pandas and R call a column of row names. */
const INDEX_TITLE = /^(|Unnamed: \d+|__index_level_\d+__|\.\.\.\d+)$/;

export type ArmColumns = 'all' | readonly ColumnName[];

export interface WideTable {
  arms: string[];
  /** For each arm, its reward in every row; NaN where `missing: skip` has left one out. */
  rewards: Column['values'][];
  periods?: Column;
}

async function headerOf(file: DataFile, names: readonly ColumnName[]): Promise<readonly string[]> {
  for await (const { header } of batchesOf(file, { names, numeric: names })) return header;
  return [];
}

/** Every file's titles count, so that an arm which some files lack is refused and not lost. */
async function allTitles({ files }: Input, period?: ColumnName): Promise<string[]> {
  const titles = new Map<string, string>();
  for (const file of files) {
    await onFile(file, files.length === 1, async () => {
      const header = await headerOf(file, []);
      const [periodPlace] = period === undefined ? [] : findColumns(header, [period]);
      const own = header
        .map((title) => title.trim())
        .filter((title, place) => place !== periodPlace && !INDEX_TITLE.test(title) && !isTotalTitle(title));
      const matches = matcher(own.map(simplify));
      const twice = own.find((title) => matches(title).length > 1);
      if (twice) throw new InputError(`two columns are named ${quote(twice)}; rename one`);
      for (const title of own) if (!titles.has(simplify(title))) titles.set(simplify(title), title);
    });
  }
  if (titles.size === 0) throw new InputError('there are no columns of rewards; the file may be empty');
  return [...titles.values()];
}

const numbersRows = (values: Column['values']): boolean =>
  values.length >= LEAST_ROW_NUMBERS && values.every((value, row) => value === values[0] + row);

/** A table with a column of rewards for each arm. Arms are named by their titles, and keep the order given. */
export async function readWide(input: Input, wanted: ArmColumns, period?: ColumnName): Promise<WideTable> {
  const names = wanted === 'all' ? await allTitles(input, period) : wanted;
  if (names.length > MAX_ARM_COLUMNS)
    throw new InputError(`${names.length} columns of arms; the limit is ${MAX_ARM_COLUMNS}`);
  const requests: ColumnRequest[] = names.map((name) => ({ name, kind: 'reward' }));
  if (period !== undefined) requests.push({ name: period, kind: 'period' });
  const columns = await readColumns(input, requests, wanted === 'all' ? { names: [], numeric: [] } : undefined);
  const header = names.some((name) => typeof name === 'number') ? await headerOf(input.files[0], names) : [];
  const places = findColumns(header, names);
  const arms = names.map((name, arm) => (typeof name === 'number' && header[places[arm]]?.trim()) || String(name));
  const rewards = names.map((_, arm) => columns[arm].values);
  if (new Set(arms.map(simplify)).size < arms.length) throw new InputError('`arms` names a column twice');
  for (const [arm, values] of rewards.entries()) {
    const column = `column ${quote(arms[arm])}`;
    if (values.every(Number.isNaN)) throw new InputError(`${column} has no rewards; leave it out of \`arms\``);
    if (wanted === 'all' && numbersRows(values)) {
      throw new InputError(`${column} seems to number the rows; list the columns of rewards in \`arms\``);
    }
  }
  return { arms, rewards, periods: columns[names.length] };
}

/** The same table with a row for each reward. */
export function toLong({ arms, rewards, periods }: WideTable): Plays {
  const most = arms.length * rewards[0].length;
  const [codes, values] = [new Uint32Array(most), new Float64Array(most)];
  const periodCodes = new Uint32Array(periods ? most : 0);
  let length = 0;
  for (const [arm, own] of rewards.entries()) {
    for (let row = 0; row < own.length; row++) {
      if (Number.isNaN(own[row])) continue;
      if (periods) periodCodes[length] = periods.values[row];
      codes[length] = arm;
      values[length++] = own[row];
    }
  }
  return {
    arms: { values: codes.subarray(0, length), labels: arms },
    rewards: values.subarray(0, length),
    periods: periods && { values: periodCodes.subarray(0, length), labels: periods.labels },
  };
}
