import { closeSync, constants, fdatasync, fstatSync, ftruncateSync, openSync, readSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import { RunError } from '../messages/errors.ts';
import { writeAll } from '../results/files.ts';
import { claimedSize, HEAD_BYTES, MARK, type ResultRecord, readRecord, soundBytes } from './records.ts';
import type { Shelf } from './shelf.ts';

const WINDOW_BYTES = 2 ** 16;
/** A record this large is worth a write of its own. */
const LARGE_BYTES = 2 ** 18;

/** A file of records that only grows, so that a kill can spoil no more than its end. */
export class Journal implements Shelf {
  readonly path: string;
  size: number;
  /** Bytes that `scan` could not read, not counting a cut-off end. */
  damagedBytes = 0;
  private descriptor: number;
  private unwritten: Uint8Array[] = [];
  private syncing?: Promise<void>;
  private window = { start: 0, bytes: Buffer.alloc(0) };

  constructor(path: string, flags = constants.O_RDWR | constants.O_CREAT) {
    this.path = path;
    this.descriptor = openSync(path, flags);
    this.size = fstatSync(this.descriptor).size;
  }

  /** Every sound record with its place. Damage costs only the records that it touches. */
  *scan(): Generator<[ResultRecord, number]> {
    let end = 0;
    for (let at = 0; at < this.size; ) {
      const record = readRecord(this.claimedAt(at));
      if (record) {
        this.damagedBytes += at - end;
        yield [record, at];
        at += record.bytes.length;
        end = at;
      } else {
        const rest = this.from(at + 1, HEAD_BYTES);
        const next = rest.indexOf(MARK);
        at += 1 + (next >= 0 ? next : Math.max(0, rest.length - MARK.length));
      }
    }
    const rest = this.size - end;
    if (rest >= HEAD_BYTES && claimedSize(this.from(end, HEAD_BYTES)) <= rest) this.damagedBytes += rest;
    this.size = end;
  }

  /** Drops what follows the last sound record. Call it after `scan`. */
  trim(): void {
    ftruncateSync(this.descriptor, this.size);
    this.window = { start: 0, bytes: Buffer.alloc(0) };
  }

  append(record: Uint8Array): number {
    this.unwritten.push(record);
    this.size += record.length;
    if (record.length >= LARGE_BYTES) this.flush();
    return this.size - record.length;
  }

  flush(): void {
    if (!this.unwritten.length) return;
    const bytes = this.unwritten.length === 1 ? this.unwritten[0] : Buffer.concat(this.unwritten);
    writeAll(this.descriptor, bytes, this.size - bytes.length);
    this.unwritten = [];
  }

  /** Asks the disk to catch up, without waiting: a power cut then costs little, and checksums find what it did. */
  sync(): void {
    this.flush();
    const done = () => {
      this.syncing = undefined;
    };
    this.syncing ??= promisify(fdatasync)(this.descriptor).then(done, done);
  }

  read(place: number): Uint8Array {
    this.flush();
    const bytes = soundBytes(this.claimedAt(place));
    if (!bytes) throw new RunError(`${this.path} was damaged during the run; run the same command to repair it`);
    return bytes;
  }

  record(place: number): ResultRecord {
    return readRecord(this.read(place)) as ResultRecord;
  }

  /** Replaces the file, by rename, with what `fill` appends to a fresh one. */
  async rewrite(fill: (fresh: Journal) => void | Promise<void>): Promise<void> {
    const fresh = new Journal(`${this.path}.draft`, constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC);
    try {
      await fill(fresh);
      fresh.sync();
      await fresh.close();
      await this.close();
      await rename(fresh.path, this.path);
    } catch (error) {
      await fresh.close();
      await rm(fresh.path, { force: true });
      throw error;
    }
    this.descriptor = openSync(this.path, 'r+');
    this.size = fresh.size;
    this.trim();
  }

  async close(): Promise<void> {
    await this.syncing;
    if (this.descriptor >= 0) closeSync(this.descriptor);
    this.descriptor = -1;
  }

  /** The bytes from `at` on, with as many as a record there claims to have, if the file has them. */
  private claimedAt(at: number): Uint8Array {
    const head = this.from(at, HEAD_BYTES);
    const size = claimedSize(head);
    if (at + size > this.size) return new Uint8Array(0);
    return size <= head.length ? head : this.from(at, size);
  }

  /** The bytes from `at` on: at least `size` where the file has them. Reads ahead, since records are mostly small. */
  private from(at: number, size: number): Buffer {
    const { start, bytes } = this.window;
    if (at >= start && at + size <= start + bytes.length) return bytes.subarray(at - start);
    const onward = at >= start && at <= start + bytes.length;
    const fresh = Buffer.allocUnsafeSlow(Math.min(Math.max(size, onward ? WINDOW_BYTES : 0), this.size - at));
    this.window = { start: at, bytes: fresh.subarray(0, readSync(this.descriptor, fresh, 0, fresh.length, at)) };
    return this.window.bytes;
  }
}
