import { InputError } from '../messages/errors.ts';

/** Some rows of the wanted columns, in the order they were asked for. */
export interface Batch {
  columns: ArrayLike<unknown>[];
  /** The number that the user knows a row of this batch by. */
  row(index: number): number;
  /** The decimal mark that files with this one's separator usually have. */
  usualMark?: '.' | ',';
}

export type Source = (path: string, names: readonly string[]) => AsyncIterable<Batch>;

const LISTED_COLUMNS = 60;

/** Users' text, cut short and with control characters escaped, for a message. */
export const quote = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

/** Without the differences that people overlook: letter case, letter width and the kind of space. */
export const simplify = (name: string): string =>
  name
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '_');

/** The places of a name in a header: exact matches, or else those that differ only in letter case and spacing. */
export function matches(header: readonly string[], name: string): number[] {
  const where = (fits: (title: string) => boolean) => header.flatMap((title, place) => (fits(title) ? [place] : []));
  const exact = where((title) => title === name);
  const simple = simplify(name);
  return exact.length > 0 ? exact : where((title) => simplify(title) === simple);
}

export function findColumns(header: readonly string[], names: readonly string[]): number[] {
  return names.map((name) => {
    const places = matches(header, name);
    if (places.length === 1) return places[0];
    if (places.length > 1) {
      throw new InputError(`columns ${places[0] + 1} and ${places[1] + 1} are both named ${quote(name)}; rename one`);
    }
    const found = header.map((title) => title.trim()).filter(Boolean);
    const more = found.length > LISTED_COLUMNS ? ` and ${found.length - LISTED_COLUMNS} more` : '';
    throw new InputError(
      `no column ${quote(name)}; the columns are ${found.slice(0, LISTED_COLUMNS).map(quote).join(', ')}${more}`,
    );
  });
}
