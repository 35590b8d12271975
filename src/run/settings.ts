import type { Cell } from '../model/cell.ts';

const latest = new Map<string, { value: unknown; text: string }>();

/** A cell as JSON. Neighbouring cells share most of their parts, so the text of each latest part is kept. */
export function settingsOf(cell: Cell): string {
  const fields: string[] = [];
  for (const key in cell) {
    const value = cell[key as keyof Cell];
    if (value === undefined) continue;
    let part = latest.get(key);
    if (part?.value !== value) {
      part = { value, text: `"${key}":${JSON.stringify(value)}` };
      latest.set(key, part);
    }
    fields.push(part.text);
  }
  return `{${fields.join(',')}}`;
}
