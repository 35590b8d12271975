import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../messages/errors.ts';
import { suggest } from '../messages/suggest.ts';
import { noteDerived } from '../results/derived.ts';
import { replaceFile, requireFolder } from '../results/files.ts';
import { type EXPORT_FORMATS, TABLES, type TableName } from '../results/format.ts';
import { writableFolder } from './folder.ts';

const ENCODERS = { parquet: () => import('./parquet.ts'), csv: () => import('./csv.ts') } satisfies Record<
  (typeof EXPORT_FORMATS)[number],
  unknown
>;

export interface ExportOptions {
  /** Parquet by default. */
  format?: keyof typeof ENCODERS;
  /** By default every table that the folder holds. */
  tables?: readonly TableName[];
  /** The folder to write to; by default that of the results. */
  out?: string;
  /** Replace files of the same names. */
  overwrite?: boolean;
  signal?: AbortSignal;
}

async function* until<Item>(signal: AbortSignal | undefined, items: AsyncIterable<Item>): AsyncGenerator<Item> {
  for await (const item of items) {
    signal?.throwIfAborted();
    yield item;
  }
}

/** Writes saved tables as Parquet or CSV files, a batch at a time, and gives their paths. */
export async function exportResults(directory: string, options: ExportOptions = {}): Promise<string[]> {
  const { format = 'parquet', out = directory, overwrite, signal } = options;
  if (!Object.hasOwn(ENCODERS, format)) {
    throw new InputError(`format: there is no "${format}"; ${suggest(format, Object.keys(ENCODERS))}`);
  }
  requireFolder(directory);
  const [{ openTable, tablePath }, { encode }] = await Promise.all([import('../results/read.ts'), ENCODERS[format]()]);
  const held = TABLES.filter((name) => existsSync(tablePath(directory, name)));
  if (!held.length) throw new InputError(`${directory} is not a folder of finished results: it has no Arrow tables`);

  const targets = new Map((options.tables ?? held).map((name) => [name, join(out, `${name}.${format}`)]));
  for (const [name, path] of targets) {
    if (!held.includes(name)) throw new InputError(`${directory} has no table "${name}"; ${suggest(name, held)}`);
    if (!overwrite && existsSync(path)) throw new InputError(`${path} exists; use --overwrite to replace it`);
  }
  writableFolder(out);
  for (const [name, path] of targets) {
    const table = await openTable(directory, name);
    if (!table) throw new InputError(`${tablePath(directory, name)} was removed during the export`);
    await replaceFile(path, until<string | Uint8Array>(signal, encode(table))).finally(table.close);
    await noteDerived(directory, [path]);
  }
  return [...targets.values()];
}
