import { open } from 'node:fs/promises';
import { InputError } from '../messages/errors.ts';
import { BadValue, type Column, ColumnBuilder, type ColumnRequest } from './columns.ts';
import { type Mark, MisreadMark, NumberReader } from './numbers.ts';
import { quote, type Source } from './source.ts';

const MAX_ROWS = 100_000_000;
/** Rows × columns read. */
const MAX_VALUES = 400_000_000;

/** Goes by the first bytes, since a file's name may be anything. Each reader is loaded only when used. */
async function sourceOf(path: string): Promise<Source> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(6), 0, 6, 0).finally(() => file.close());
  const start = buffer.toString('latin1');
  if (bytesRead === 0) throw new InputError('the file is empty');
  if (start.startsWith('PAR1')) return (await import('./parquet.ts')).readParquet;
  if (start === 'ARROW1' || start.startsWith('\xff\xff\xff\xff')) return (await import('./arrow.ts')).readArrow;
  if (start.startsWith('PK\x03\x04') || start.startsWith('\xd0\xcf\x11\xe0')) {
    throw new InputError('this is a workbook or a zip archive; save the sheet as "CSV UTF-8"');
  }
  const { readCsv } = await import('./csv.ts');
  return (path, names) => readCsv(path, names, start.startsWith('\x1f\x8b'));
}

async function readWith(path: string, requests: readonly ColumnRequest[], mark?: Mark): Promise<Column[]> {
  const source = await sourceOf(path);
  const numbers = new NumberReader(mark);
  const builders = requests.map((request) => new ColumnBuilder(request, numbers));
  const names = requests.map((request) => request.name);
  const maxRows = Math.min(MAX_ROWS, Math.floor(MAX_VALUES / requests.length));
  let rows = 0;
  let doubtfulPlace: string | undefined;
  for await (const { columns, row, usualMark = '.' } of source(path, names)) {
    const { length } = columns[0];
    rows += length;
    if (rows > maxRows) throw new InputError(`more than ${maxRows} rows, the limit for ${names.length} columns`);
    let index = 0;
    let column = 0;
    const place = () => `row ${row(index)}, column ${quote(names[column])}`;
    try {
      for (; index < length; index++) {
        for (column = 0; column < builders.length; column++) {
          builders[column].add(columns[column][index], usualMark);
          const { atMost } = requests[column];
          if (numbers.doubt) doubtfulPlace ??= place();
          else if (atMost !== undefined && builders[column].last > builders[atMost].last) {
            const limit = `${builders[atMost].last} of ${quote(names[atMost])}`;
            throw new BadValue(`${builders[column].last} is more than the ${limit}`);
          }
        }
      }
    } catch (error) {
      throw error instanceof BadValue ? new InputError(`${place()}: ${error.message}`) : error;
    }
  }
  if (rows === 0) throw new InputError('there are no rows below the header');
  if (numbers.doubt) {
    const { text, either } = numbers.doubt;
    throw new InputError(
      `${doubtfulPlace}: ${quote(text.trim())} may be ${either['.']} or ${either[',']}; ` +
        'set `decimal: point` for the first or `decimal: comma` for the second',
    );
  }
  return builders.map((builder) => builder.finish());
}

/** Streams the named columns of a CSV, Parquet or Arrow file. An `InputError` leaves naming the file to the caller. */
export async function readColumns(path: string, requests: readonly ColumnRequest[], mark?: Mark): Promise<Column[]> {
  try {
    return await readWith(path, requests, mark);
  } catch (error) {
    if (error instanceof MisreadMark) return readColumns(path, requests, error.mark);
    if (error instanceof InputError) throw error;
    throw new InputError(`the file cannot be read and may be damaged (${(error as Error).message})`, { cause: error });
  }
}
