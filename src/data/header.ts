import { InputError } from '../messages/errors.ts';
import { type ColumnName, quote, quoteColumn } from './source.ts';

const LISTED_COLUMNS = 60;

/** Without the differences that people overlook: letter case, letter width and the kind of space. */
export const simplify = (name: string): string =>
  name
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '_');

function placesByTitle(titles: readonly string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const [place, title] of titles.entries()) if (!places.get(title)?.push(place)) places.set(title, [place]);
  return places;
}

/** Finds a title's places: exact matches, or else those that differ only in letter case and spacing. */
export function matcher(header: readonly string[]): (name: ColumnName) => number[] {
  const [exact, simple] = [header, header.map(simplify)].map(placesByTitle);
  return (name) => exact.get(String(name)) ?? simple.get(simplify(String(name))) ?? [];
}

/** Each column's place, or -1. Numbers are positions, unless the header has all of them as titles, such as years. */
export function findColumns(header: readonly string[], names: readonly ColumnName[]): number[] {
  const matches = matcher(header);
  const byPosition = names.some((name) => typeof name === 'number' && matches(name).length === 0);
  return names.map((name) => {
    if (byPosition && typeof name === 'number') return name <= header.length ? name - 1 : -1;
    const [place = -1, second] = matches(name);
    if (second === undefined) return place;
    throw new InputError(`columns ${place + 1} and ${second + 1} are both named ${quoteColumn(name)}; rename one`);
  });
}

export function noSuchColumn(header: readonly string[], name: ColumnName): InputError {
  const found = header.map((title) => title.trim()).filter(Boolean);
  const more = found.length > LISTED_COLUMNS ? ` and ${found.length - LISTED_COLUMNS} more` : '';
  const counting = name === 0 ? ' (positions count from 1)' : '';
  const listed = found.slice(0, LISTED_COLUMNS).map(quote).join(', ');
  return new InputError(`no column ${quoteColumn(name)}${counting}; the columns are ${listed}${more}`);
}
