/**
 * A task's pages may be too many to hold. A worker on the run's own machine leaves them in a file beside the
 * checkpoint, and replies with a note of it. Any other worker replies with the pages themselves.
 */
import { randomBytes } from 'node:crypto';
import { constants, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Resources } from '../model/cell.ts';
import { explainDisk } from './disk.ts';
import { Journal, memoryShelf, type Shelf } from './journal.ts';
import type { Places } from './pages.ts';
import { decodeValue, encodeRecord, type ResultRecord } from './records.ts';

/** Like the other resources, the folder is a fact of one machine, and never travels in a task. */
export type SpoolingResources = Resources & { spoolFolder?: string };

const ENDING = '.spool';

/** A worker's shelf for one task. Most tasks have no pages, and make no file. */
export class Spool implements Shelf {
  private readonly folder?: string;
  private shelf?: Shelf;
  private readonly name = randomBytes(16).toString('hex');

  constructor({ spoolFolder }: SpoolingResources) {
    this.folder = spoolFolder;
  }

  append(record: Buffer): number {
    if (this.folder === undefined) {
      this.shelf ??= memoryShelf();
      return this.shelf.append(record);
    }
    try {
      this.shelf ??= new Journal(join(this.folder, this.name + ENDING));
      const place = this.shelf.append(record);
      (this.shelf as Journal).flush();
      return place;
    } catch (error) {
      throw explainDisk(dirname(this.folder), error);
    }
  }

  read(place: number): Buffer {
    return (this.shelf as Shelf).read(place);
  }

  drop(place: number): void {
    this.shelf?.drop?.(place);
  }

  /** The records that carry these pages to the coordinator. */
  handOver(places: Places): Buffer[] {
    if (!(this.shelf instanceof Journal)) return places.map((place) => this.read(place));
    const head = { kind: 'spool', key: this.name, first: 0, count: 0, seconds: 0 } as const;
    return [encodeRecord(head, { places: Float64Array.from(places) })];
  }

  async close(): Promise<void> {
    if (this.shelf instanceof Journal) await this.shelf.close();
  }
}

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
