import { host } from '#host';
import type { Bytes } from '../host/types.ts';

export type { Bytes };

export interface DataFile {
  /** As the user knows it, with `/` between folders. */
  name: string;
  open(): Promise<Bytes>;
}

export const fileAt = (name: string, location: string): DataFile => ({ name, open: () => host.files.open(location) });

/** A column's title, or its position counted from 1. */
export type ColumnName = string | number;

/** Some rows of a table. A reader gives at least one batch, even if that is empty. */
export interface Batch {
  header: readonly string[];
  length: number;
  /** Only the columns that are asked for are decoded. */
  column(place: number): ArrayLike<unknown> | Promise<ArrayLike<unknown>>;
  /** The number that the user knows a row of this batch by. */
  row(index: number): number;
  /** In a text file, the decimal mark that files with its separator usually have. */
  usualMark?: '.' | ',';
}

/** Users' text, cut short and with control characters escaped, for a message. */
export const quote = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

export const quoteColumn = (name: ColumnName): string => (typeof name === 'number' ? String(name) : quote(name));
