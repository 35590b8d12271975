import Papa from 'papaparse';
import { InputError } from '../messages/errors.ts';
import { protectQuotedNames } from './columns.ts';
import { type Dialect, fieldsOf, findLayout, HEADER_WITHIN_ROWS, isBlank, type Layout, type Wanted } from './layout.ts';
import type { Batch, Bytes } from './source.ts';

const MAX_ROW_LENGTH = 4_000_000;
/** Small enough that a chunk's strings die young. */
const CHUNK_BYTES = 2 ** 16;
const READ_BYTES = 2 ** 22;

async function* chunksOf(bytes: Bytes): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < bytes.size; start += READ_BYTES) {
    const read = await bytes.read(start, start + READ_BYTES);
    for (let at = 0; at < read.length; at += CHUNK_BYTES) yield read.subarray(at, at + CHUNK_BYTES);
  }
}

async function* decode(bytes: Bytes, gzipped: boolean): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  const stored = chunksOf(bytes);
  for await (const chunk of gzipped ? bytes.gunzip(stored) : stored) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

async function headOf(chunks: AsyncIterable<string>): Promise<string> {
  let head = '';
  for await (const chunk of chunks) {
    head += chunk;
    if (head.length > MAX_ROW_LENGTH || head.split(/\r\n?|\n/).length > HEADER_WITHIN_ROWS) break;
  }
  return head;
}

/** Whole rows, a chunk at a time, with the number of rows before them. */
async function* parseRows(chunks: AsyncIterable<string>, { delimiter, newline }: Dialect) {
  let before = 0;
  let rest = '';
  const fault = (row: number, what: string) =>
    new InputError(`row ${before + row + 1} ${what} a quotation mark that is not closed`);

  function takeRows(added: string) {
    // Papa would drop a byte-order mark, and count its cursor from after it.
    const text = protectQuotedNames((rest + added).replace(/^\uFEFF+/, ''));
    const parsed: string[][] = [];
    let [start, end, broken] = [0, 0, Infinity];
    Papa.parse<string[]>(text, {
      delimiter,
      newline,
      fastMode: false,
      step({ data, errors, meta }) {
        if (errors.length > 0) broken = Math.min(broken, parsed.length);
        parsed.push(data);
        start = end;
        end = meta.cursor;
      },
    });
    // The last row goes on in the next chunk. Moving the others out lets them die young, which halves the time.
    const rows = parsed.splice(0, parsed.length - 1);
    rest = text.slice(start);
    if (broken < rows.length) throw fault(broken, 'has');
    if (rest.length > MAX_ROW_LENGTH) throw fault(rows.length, `is longer than ${MAX_ROW_LENGTH} characters, or has`);
    before += rows.length;
    return { rows, before: before - rows.length };
  }

  for await (const chunk of chunks) yield takeRows(chunk);
  yield takeRows(newline);
  if (rest) throw fault(0, 'has');
}

/** Why a row's values may stand in the wrong columns, if they may. */
function misfit(fields: string[], firstLength: number, { header, delimiter }: Layout): string | undefined {
  // Unless every row ends in a spare separator, one within a value has shifted this row's columns.
  if (fields.length > header.length && (fields.length > firstLength || !fields.slice(header.length).every(isBlank))) {
    return `put quotation marks around values that hold ${JSON.stringify(delimiter)}`;
  }
  if (fields.length < header.length && delimiter === ' ') return 'between spaces, write a missing value as NA';
}

export async function* readCsv(bytes: Bytes, wanted: Wanted, gzipped: boolean): AsyncGenerator<Batch> {
  const layout = findLayout(await headOf(decode(bytes, gzipped)), wanted);
  const { header, skipped, delimiter } = layout;
  let firstLength: number | undefined;
  for await (const { rows, before } of parseRows(decode(bytes, gzipped), layout)) {
    const kept: string[][] = [];
    const numbers: number[] = [];
    for (let index = Math.max(0, skipped - before); index < rows.length; index++) {
      const fields = fieldsOf(rows[index], layout);
      if (fields.every(isBlank)) continue;
      firstLength ??= fields.length;
      const advice = misfit(fields, firstLength, layout);
      const number = before + index + 1;
      if (advice) {
        throw new InputError(
          `row ${number} has ${fields.length} values but the header has ${header.length}; ${advice}`,
        );
      }
      kept.push(fields);
      numbers.push(number);
    }
    yield {
      header,
      length: kept.length,
      column: (place) => kept.map((fields) => fields[place]),
      row: (index) => numbers[index],
      usualMark: delimiter === ';' ? ',' : '.',
    };
  }
}
