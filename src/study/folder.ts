import { host } from '#host';
import { padDigits } from '../data/labels.ts';
import { grouped } from './limits.ts';

/** Every cell lists its files. */
const MAX_FILES = 10_000;
/** Hidden files, writers' markers such as `_SUCCESS`, what Office and Windows leave behind, and notes on the data. */
const NOT_DATA = /^(\.|_[^=]*$|~\$|readme|thumbs\.db$|desktop\.ini$)|\.(crc|md|ya?ml)$/i;
/** Delta Lake and Hudi keep replaced rows in the folder, and only their logs tell which. */
const TABLE_LOGS = ['_delta_log', '.hoodie'];

function isFolder(location: string): boolean {
  try {
    return host.files.kindOf(location) === 'folder';
  } catch {
    // Reading it as a file will give the cause.
    return false;
  }
}

/** The files in and below a folder, in the same order on every system; nothing if this is no folder. */
export function dataFilesIn(location: string): string[] | undefined {
  if (!isFolder(location)) return undefined;
  const files: string[] = [];
  function visit(folder: string): void {
    const names = host.files.namesIn(folder).sort();
    const log = names.find((name) => TABLE_LOGS.includes(name));
    if (log) throw new Error(`${log} says which of its files are current; export the table as plain Parquet`);
    const keyed = names.filter((name) => !NOT_DATA.test(name)).map((name) => ({ name, key: padDigits(name) }));
    for (const { name } of keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))) {
      const inner = host.files.locate(folder, name);
      if (isFolder(inner)) visit(inner);
      else if (files.push(inner) > MAX_FILES) throw new Error(`it holds over ${grouped(MAX_FILES)} files`);
    }
  }
  visit(location);
  if (files.length === 0) throw new Error('the folder holds no data files');
  return files;
}
