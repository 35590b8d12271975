/**
 * A task's pages may be too many to hold. A worker on the run's own machine leaves them in a file beside the
 * checkpoint, and replies with a note of it. Any other worker replies with the pages themselves.
 */
import { randomBytes } from 'node:crypto';
import { constants, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Resources } from '../model/cell.ts';
import { explainDisk } from './disk.ts';
import { Journal } from './journal.ts';
import type { Places } from './pages.ts';
import { decodeValue, encodeRecord, type ResultRecord } from './records.ts';
import { memoryShelf, type Spool } from './shelf.ts';

/** Like the other resources, the folder is a fact of one machine, and never travels in a task. */
export type SpoolingResources = Resources & { spoolFolder?: string };

const ENDING = '.spool';

/** Most tasks have no pages, and make no file. */
class FileSpool implements Spool {
  private readonly folder: string;
  private journal?: Journal;
  private readonly name = randomBytes(16).toString('hex');

  constructor(folder: string) {
    this.folder = folder;
  }

  append(record: Uint8Array): number {
    try {
      this.journal ??= new Journal(join(this.folder, this.name + ENDING));
      const place = this.journal.append(record);
      this.journal.flush();
      return place;
    } catch (error) {
      throw explainDisk(dirname(this.folder), error);
    }
  }

  read(place: number): Uint8Array {
    return (this.journal as Journal).read(place);
  }

  handOver(places: Places): Uint8Array[] {
    const head = { kind: 'spool', key: this.name, first: 0, count: 0, seconds: 0 } as const;
    return this.journal ? [encodeRecord(head, { places: Float64Array.from(places) })] : [];
  }

  async close(): Promise<void> {
    await this.journal?.close();
  }
}

export const spoolFor = ({ spoolFolder }: SpoolingResources): Spool =>
  spoolFolder === undefined ? memoryShelf() : new FileSpool(spoolFolder);

/** The pages that a worker's note stands for. Its file is then removed. */
export async function* unspool(note: ResultRecord, folder: string): AsyncGenerator<ResultRecord> {
  const journal = new Journal(join(folder, note.key + ENDING), constants.O_RDONLY);
  try {
    for (const place of decodeValue<{ places: Float64Array }>(note.bytes).places) yield journal.record(place);
  } finally {
    await journal.close();
    rmSync(journal.path, { force: true });
  }
}

/** Removes the files of tasks that never finished. */
export function clearSpools(folder: string): void {
  for (const name of readdirSync(folder)) if (name.endsWith(ENDING)) rmSync(join(folder, name), { force: true });
}
