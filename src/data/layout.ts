import Papa from 'papaparse';
import { InputError } from '../messages/errors.ts';
import { matcher } from './header.ts';
import { isNumber, isWord } from './numbers.ts';
import { type ColumnName, quoteColumn } from './source.ts';

export const HEADER_WITHIN_ROWS = 100;
/** Spaces come last, since they are in titles and values too. */
const DELIMITERS = [',', ';', '\t', '|', ' '];

/** What is known of a text file's table before it is read. */
export interface Wanted {
  names: readonly ColumnName[];
  /** Those of the names whose columns hold numbers. */
  numeric: readonly ColumnName[];
}

export interface Dialect {
  delimiter: string;
  newline: '\n' | '\r';
}

export interface Layout extends Dialect {
  /** In a file without a header, the positions. */
  header: string[];
  /** Rows before the first of the data. */
  skipped: number;
}

interface Sample extends Dialect {
  rows: string[][];
}

export const isBlank = (field: string): boolean => field.trim() === '';

/** A run of spaces is one separator, as in a table whose columns are lined up. */
export const fieldsOf = (row: string[], { delimiter }: Dialect): string[] =>
  delimiter === ' ' ? row.filter((field) => !isBlank(field)) : row;

/** Not a spreadsheet's error or an infinity, which stand for numbers. */
const isTitle = (field: string): boolean => isWord(field) && !/^(#\S+[!?]|-?inf(inity)?)$/i.test(field.trim());

/** Such as 0, 1, 2, which is how pandas names columns that have no names. */
const isCounting = (fields: readonly string[]): boolean =>
  fields.length > 2 && fields.every((field, place) => Number(field) === Number(fields[0]) + place);

/** The first row, under any separator, that holds most of the wanted names and then most names. */
function byTitles(samples: readonly Sample[], names: readonly ColumnName[]): Layout | undefined {
  let best: (Layout & { found: number; width: number }) | undefined;
  for (const { rows, ...dialect } of samples) {
    const isSpaced = dialect.delimiter === ' ';
    const isTable = (best?.header.length ?? 0) > 1;
    if (isSpaced && best?.found === names.length) break;
    for (const [index, header] of rows.entries()) {
      const matches = matcher(header);
      const found = names.filter((name) => matches(name).length > 0).length;
      if (isSpaced && isTable && found < names.length) continue;
      const width = header.filter((title) => /\p{L}/u.test(title)).length;
      if ((found - (best?.found ?? 0) || width - (best?.width ?? 0)) > 0) {
        best = { ...dialect, header, skipped: index + 1, found, width };
      }
      if (found === names.length) break;
    }
  }
  return best;
}

/**
 * Under the separator that gives most rows a number where one is wanted. Decimal commas can pass for separators, but
 * nothing else passes for a decimal comma, so commas lose a tie to all but spaces.
 */
function mostNumeric(samples: readonly Sample[], holdsNumber: (row: string[]) => boolean): Sample | undefined {
  const rank = ({ delimiter }: Sample) => [',', ' '].indexOf(delimiter);
  const followsSeparator = ({ delimiter, rows }: Sample) =>
    delimiter === ' ' && rows.some((row) => holdsNumber(row) && /[,;|]$/.test(row[0]));
  const [best] = samples
    .filter((sample) => !followsSeparator(sample))
    .map((sample) => ({ sample, count: sample.rows.filter(holdsNumber).length }))
    .sort((a, b) => b.count - a.count || rank(a.sample) - rank(b.sample));
  return best.count > 0 ? best.sample : undefined;
}

/**
 * The header is the fullest row of titles above the first numbers. Without one, the data begin below any blank or
 * narrow rows, so that a first row with a bad value is refused and not lost.
 */
function withHeader({ rows, ...dialect }: Sample, first: number, hasTitles: (row: string[]) => boolean): Layout {
  const above = rows.slice(0, first);
  const filled = (row: string[]) => row.filter((field) => !isBlank(field)).length;
  const [header] = above.filter(hasTitles).sort((a, b) => filled(b) - filled(a));
  if (header) return { ...dialect, header, skipped: above.indexOf(header) + 1 };
  const skipped = above.findLastIndex((row) => filled(row) === 0 || row.length === 1) + 1;
  return { ...dialect, header: Array.from(rows[first], (_, place) => String(place + 1)), skipped };
}

function byPositions(samples: readonly Sample[], positions: number[], numeric: number[]): Layout | undefined {
  const width = positions.reduce((most, position) => Math.max(most, position));
  const values = (row: string[]) => (row.length < width ? [] : numeric.map((position) => row[position - 1]));
  const holdsNumber = (row: string[]) => values(row).some(isNumber);
  const sample = mostNumeric(samples, holdsNumber);
  if (!sample) return undefined;
  const first = sample.rows.findIndex(holdsNumber);
  const layout = withHeader(sample, first, (row) => values(row).some(isTitle) && !row.some(isNumber));
  if (layout.skipped === first && layout.header[0] === '1' && isCounting(sample.rows[first])) {
    throw new InputError(
      `row ${first + 1} may be a header or data; if it is a header, write the columns' names in quotation marks, ` +
        `such as "${positions[0]}", and otherwise add one`,
    );
  }
  return layout;
}

/** For a table of which every column is wanted: its first row of several numbers is data, or the titles of arms. */
function byNumbers(samples: readonly Sample[]): Layout | undefined {
  const isData = (row: string[]) =>
    row.length > 1 && row.filter(isNumber).length >= Math.max(1, row.filter(isWord).length);
  const sample = mostNumeric(samples, isData);
  if (!sample) return undefined;
  const widths = sample.rows.filter(isData).map((row) => row.length);
  // A title such as "Clicks, 2026" is narrower than most rows.
  const usualWidth = widths.sort((a, b) => a - b)[widths.length >> 1];
  const first = sample.rows.findIndex((row) => isData(row) && row.length >= usualWidth);
  const hasTitles = (row: string[]) => row.length >= usualWidth && row.filter(isTitle).length > 1;
  const layout = withHeader(sample, first, hasTitles);
  if (sample.rows.slice(0, first).some(hasTitles)) return layout;
  const fields = sample.rows[first].map((field) => field.trim()).filter(Boolean);
  if (isCounting(fields.filter(isNumber))) return { ...layout, header: sample.rows[first], skipped: first + 1 };
  if (new Set(fields).size < fields.length || !fields.every((field) => /^\d+$/.test(field) || isWord(field)))
    return layout;
  throw new InputError(
    `row ${first + 1} may be a header or data; list \`arms\` by name, such as ["${fields[0]}", "${fields[1]}"], ` +
      'or by position, such as [1, 2]',
  );
}

/** Finds the separator and the header in the start of a text file. With no names, all columns are wanted. */
export function findLayout(head: string, { names, numeric }: Wanted): Layout {
  if (head.includes('\0')) throw new InputError('this is not UTF-8 text, Parquet or Arrow; save it as "CSV UTF-8"');
  const newline = head.includes('\r') && !head.includes('\n') ? '\r' : '\n';
  const samples = DELIMITERS.map((delimiter): Sample => {
    const dialect = { delimiter, newline } as const;
    const { data } = Papa.parse<string[]>(head, { ...dialect, preview: HEADER_WITHIN_ROWS });
    return { ...dialect, rows: data.map((row) => fieldsOf(row, dialect)) };
  });
  const isPosition = (name: ColumnName): name is number => typeof name === 'number' && name > 0;
  let layout: Layout | undefined;
  if (names.length === 0) layout = byNumbers(samples);
  else if (names.every(isPosition)) layout = byPositions(samples, [...names], numeric.filter(isPosition));
  layout ??= byTitles(samples, names);
  if (layout) return layout;
  throw new InputError(
    names.every(isPosition)
      ? 'no row has numbers in the columns that are read'
      : `there is no header row to name the columns ${names.map(quoteColumn).join(', ')}; give their positions, counted from 1`,
  );
}
