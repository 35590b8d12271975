import type { Column } from './columns.ts';

/** Text that sorts with `2` before `10`. */
export const padDigits = (label: string): string => label.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
const compare = <Value>(a: Value, b: Value): number => (a < b ? -1 : a > b ? 1 : 0);

/** Renumbers a column so that its labels are in natural order (`2` before `10`), the same in every locale. */
export function sortLabels({ values, labels = [] }: Column): Required<Column> {
  const numeric = labels.every((label) => Number.isFinite(Number(label)));
  const sorted = labels
    .map((label, code) => ({ label, code, key: numeric ? Number(label) : padDigits(label.toLowerCase()) }))
    .sort((a, b) => compare(a.key, b.key) || compare(a.label, b.label));
  const places = new Uint32Array(labels.length);
  for (const [place, { code }] of sorted.entries()) places[code] = place;
  for (let row = 0; row < values.length; row++) values[row] = places[values[row]];
  return { values, labels: sorted.map(({ label }) => label) };
}
