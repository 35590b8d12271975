import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import Papa from 'papaparse';
import { InputError } from '../messages/errors.ts';
import { type Batch, findColumns, matches } from './source.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_ROWS = 100;
const MAX_ROW_LENGTH = 4_000_000;
/** Small enough that a chunk's strings die young. */
const CHUNK_BYTES = 1 << 16;

interface Layout {
  delimiter: string;
  newline: '\n' | '\r';
  header: string[];
  /** Rows up to and including the header. */
  skipped: number;
}

async function* decode(path: string, gzipped: boolean): AsyncGenerator<string> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const bytes: Readable = gzipped ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file;
  yield* bytes.setEncoding('utf8');
}

const isBlank = (field: string): boolean => field.trim() === '';

/** The header is the first row, under any separator, that holds most of the wanted names and then most names. */
async function findLayout(chunks: AsyncIterable<string>, names: readonly string[]): Promise<Layout> {
  let head = '';
  for await (const chunk of chunks) {
    head += chunk;
    if (head.length > MAX_ROW_LENGTH || head.split(/\r\n?|\n/).length > HEADER_WITHIN_ROWS) break;
  }
  if (head.includes('\0')) throw new InputError('this is not UTF-8 text, Parquet or Arrow; save it as "CSV UTF-8"');
  const newline = head.includes('\r') && !head.includes('\n') ? '\r' : '\n';
  let best: (Layout & { found: number; width: number }) | undefined;
  for (const delimiter of DELIMITERS) {
    const { data } = Papa.parse<string[]>(head, { delimiter, newline, preview: HEADER_WITHIN_ROWS });
    for (const [index, header] of data.entries()) {
      const found = names.filter((name) => matches(header, name).length > 0).length;
      const width = header.filter((title) => /\p{L}/u.test(title)).length;
      if ((found - (best?.found ?? 0) || width - (best?.width ?? 0)) > 0) {
        best = { delimiter, newline, header, skipped: index + 1, found, width };
      }
      if (found === names.length) break;
    }
  }
  if (!best) throw new InputError(`there is no header row to name the columns ${names.join(', ')}`);
  return best;
}

/** Whole rows, a chunk at a time, with the number of rows before them. */
async function* parseRows(chunks: AsyncIterable<string>, { delimiter, newline }: Layout) {
  const parser = new Papa.Parser({ delimiter, newline, fastMode: false });
  let before = 0;
  let rest: string | undefined;
  const parse = (text: string, isLast: boolean) => {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, !isLast);
    const broken = errors.find(({ row = 0 }) => row < data.length)?.row;
    rest = text.slice(meta.cursor);
    if (broken !== undefined || rest.length > MAX_ROW_LENGTH) {
      const fault = broken === undefined ? `is longer than ${MAX_ROW_LENGTH} characters, or has` : 'has';
      throw new InputError(`row ${before + (broken ?? data.length) + 1} ${fault} a quotation mark that is not closed`);
    }
    before += data.length;
    return { rows: data, before: before - data.length };
  };
  for await (const chunk of chunks)
    yield parse(rest === undefined ? chunk.replace(/^\uFEFF/, '') : rest + chunk, false);
  if (rest) yield parse(rest + newline, true);
}

export async function* readCsv(path: string, names: readonly string[], gzipped = false): AsyncGenerator<Batch> {
  const layout = await findLayout(decode(path, gzipped), names);
  const { header, skipped, delimiter } = layout;
  const places = findColumns(header, names);
  let firstLength: number | undefined;
  for await (const { rows, before } of parseRows(decode(path, gzipped), layout)) {
    const kept: number[] = [];
    for (let index = Math.max(0, skipped - before); index < rows.length; index++) {
      const fields = rows[index];
      if (isBlank(fields[places[0]] ?? '') && fields.every(isBlank)) continue;
      firstLength ??= fields.length;
      // Unless every row ends in a spare separator, one within a value has shifted this row's columns.
      if (
        fields.length > header.length &&
        (fields.length > firstLength || !fields.slice(header.length).every(isBlank))
      ) {
        throw new InputError(
          `row ${before + index + 1} has ${fields.length} values but the header has ${header.length}; ` +
            `put quotation marks around values that hold ${JSON.stringify(delimiter)}`,
        );
      }
      kept.push(index);
    }
    yield {
      columns: places.map((place) => kept.map((index) => rows[index][place])),
      row: (index) => before + kept[index] + 1,
      usualMark: delimiter === ';' ? ',' : '.',
    };
  }
}
