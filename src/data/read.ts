import { InputError } from '../messages/errors.ts';
import {
  BadRow,
  BadValue,
  type Column,
  ColumnBuilder,
  type ColumnRequest,
  isAmount,
  withUsedLabels,
} from './columns.ts';
import { batchesOf, onFile } from './formats.ts';
import { findColumns, matcher, noSuchColumn } from './header.ts';
import type { Wanted } from './layout.ts';
import { type Mark, MisreadMark, NumberReader } from './numbers.ts';
import { partitionsOf } from './partitions.ts';
import { type Batch, type ColumnName, type DataFile, quote, quoteColumn } from './source.ts';
import { type Missing, tidy } from './tidy.ts';

/** Files that make one table, and what the user has said of them. */
export interface Input {
  files: readonly DataFile[];
  mark?: Mark;
  missing?: Missing;
}

const MAX_ROWS = 100_000_000;
/** Rows × columns read. */
const MAX_VALUES = 400_000_000;

const placeOf = (row: number, column?: ColumnName): string =>
  column === undefined ? `row ${row}` : `row ${row}, column ${quoteColumn(column)}`;

/** The numbers of the rows that were read, kept only where they jump, as past a blank row. */
class RowNumbers {
  private readonly indices: number[] = [];
  private readonly numbers: number[] = [];
  private count = 0;
  private next = 0;

  add(number: number): void {
    if (number !== this.next) {
      this.indices.push(this.count);
      this.numbers.push(number);
    }
    this.count++;
    this.next = number + 1;
  }

  at(index: number): number {
    const jump = this.indices.findLastIndex((start) => start <= index);
    return this.numbers[jump] + index - this.indices[jump];
  }
}

/** A column that the file lacks may be in the name of one of its folders. */
function columnsOf(batch: Batch, names: readonly ColumnName[], partitions: Map<string, string | null>) {
  const places = findColumns(batch.header, names);
  const keys = [...partitions.keys()];
  const keysLike = matcher(keys);
  const absent = names.find((name, column) => places[column] < 0 && keysLike(name).length === 0);
  if (absent !== undefined) throw noSuchColumn([...batch.header, ...keys], absent);
  const nameAt = new Map(places.map((place, column) => [place, names[column]]));
  const twice = places.findIndex((place, column) => place >= 0 && nameAt.get(place) !== names[column]);
  if (twice >= 0)
    throw new InputError(`column ${quote(batch.header[places[twice]])} is named twice, in different ways`);
  const constant = (name: ColumnName) => new Array(batch.length).fill(partitions.get(keys[keysLike(name)[0]]));
  return Promise.all(places.map(async (place, column) => (place < 0 ? constant(names[column]) : batch.column(place))));
}

/** Adds a file's rows to the builders as they are. Without a header it gives nothing. */
async function addRows(
  file: DataFile,
  builders: readonly ColumnBuilder[],
  wanted: Wanted,
  mark?: Mark,
): Promise<RowNumbers | undefined> {
  const numbers = new NumberReader(mark);
  for (const builder of builders) builder.startFile(numbers);
  const names = builders.map(({ request }) => request.name);
  const partitions = partitionsOf(file.name);
  const maxRows = Math.min(MAX_ROWS, Math.floor(MAX_VALUES / names.length));
  let rows: RowNumbers | undefined;
  let doubtfulPlace: string | undefined;
  for await (const batch of batchesOf(file, wanted)) {
    const { length, row, usualMark } = batch;
    if (builders[0].length + length > maxRows) {
      throw new InputError(`more than ${maxRows} rows, the limit for ${names.length} columns`);
    }
    const columns = await columnsOf(batch, names, partitions);
    rows ??= new RowNumbers();
    let index = 0;
    let column = 0;
    try {
      for (; index < length; index++) {
        rows.add(row(index));
        for (column = 0; column < builders.length; column++) {
          builders[column].add(columns[column][index], usualMark);
          if (numbers.doubt) doubtfulPlace ??= placeOf(row(index), names[column]);
        }
      }
    } catch (error) {
      throw error instanceof BadValue
        ? new InputError(`${placeOf(row(index), names[column])}: ${error.message}`)
        : error;
    }
  }
  if (!numbers.doubt) return rows;
  const { text, either } = numbers.doubt;
  throw new InputError(
    `${doubtfulPlace}: ${quote(text.trim())} may be ${either['.']} or ${either[',']}; ` +
      'set `decimal: point` for the first or `decimal: comma` for the second',
  );
}

/** Adds a file's usable rows to the builders, and gives how many rows it has in all, if it is not empty. */
async function addFile(
  file: DataFile,
  builders: readonly ColumnBuilder[],
  wanted: Wanted,
  input: Input,
): Promise<number | undefined> {
  const start = builders[0].length;
  const endAt = (length: number) => {
    for (const builder of builders) builder.length = length;
  };
  const rows = await addRows(file, builders, wanted, input.mark).catch((error) => {
    if (!(error instanceof MisreadMark)) throw error;
    endAt(start);
    return addRows(file, builders, wanted, error.mark);
  });
  if (!rows) return undefined;
  const count = builders[0].length - start;
  const columns = builders.map((builder) => builder.from(start));
  const requests = builders.map(({ request }) => request);
  try {
    endAt(start + tidy(columns, requests, input.missing));
  } catch (error) {
    if (!(error instanceof BadRow)) throw error;
    throw new InputError(`${placeOf(rows.at(error.index), error.column)}: ${error.message}`);
  }
  return count;
}

const wantedBy = (requests: readonly ColumnRequest[]): Wanted => ({
  names: requests.map(({ name }) => name),
  numeric: requests.filter(isAmount).map(({ name }) => name),
});

/** Streams the named columns of CSV, Parquet or Arrow files into one table, without totals or missing values. */
export async function readColumns(
  input: Input,
  requests: readonly ColumnRequest[],
  wanted = wantedBy(requests),
): Promise<Column[]> {
  const { files } = input;
  const builders = requests.map((request) => new ColumnBuilder(request));
  const counts: (number | undefined)[] = [];
  for (const file of files)
    counts.push(await onFile(file, files.length === 1, () => addFile(file, builders, wanted, input)));
  if (builders[0].length > 0) return builders.map((builder) => withUsedLabels(builder.from(0)));
  if (counts.some(Boolean)) throw new InputError('no row is left once those without data are skipped');
  const empty = files.length === 1 ? 'the file is empty' : 'the files are empty';
  throw new InputError(counts.includes(0) ? 'there are no rows below the header' : empty);
}
