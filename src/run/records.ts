/**
 * The one binary form of results: what workers return, checkpoints store and shards and queues carry.
 *
 *   0 mark   4 CRC-32 of the rest   8 size   12 kind   16 key   32 first   40 count   48 seconds   56 shape size
 *   60 page   62 pages   64 the value's shape as JSON, padded to 8 bytes; then its numbers as float64
 */
import { crc32 } from 'node:zlib';

export const MARK = Buffer.from([0x9d, 0x6d, 0x61, 0x01]);
export const HEAD_BYTES = 64;
const KINDS = ['tally', 'rows', 'cell', 'spool'] as const;

export interface Head {
  /** The tally of some replicates, the rows of one block, a finished cell, or a note of pages left in a file. */
  kind: (typeof KINDS)[number];
  key: string;
  first: number;
  count: number;
  /** What it took to compute. */
  seconds: number;
  /** A long value's earlier pages are records of their own, numbered from 1. Its main record is page 0. */
  page?: number;
  /** On a main record: how many earlier pages it has. */
  pages?: number;
}

export interface ResultRecord extends Required<Head> {
  bytes: Buffer;
}

/** A value with each number replaced by -1 and each Float64Array by its length. */
type Shape = number | string | readonly string[] | { [key: string]: Shape };

function shapeOf(value: unknown): Shape {
  if (typeof value === 'number') return -1;
  if (value instanceof Float64Array) return value.length;
  if (typeof value === 'string' || Array.isArray(value)) return value;
  const fields = Object.entries(value as object).filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([key, field]) => [key, shapeOf(field)]));
}

/** Lists a value's numbers in order, and marks that are equal for two values only if their shapes are. */
function flatten(value: unknown, numbers: (number | Float64Array)[], marks: unknown[]): void {
  if (typeof value === 'number' || value instanceof Float64Array) {
    numbers.push(value);
    marks.push(typeof value === 'number' ? -1 : value.length);
  } else if (typeof value === 'string' || Array.isArray(value)) marks.push(value);
  else {
    marks.push(true);
    for (const key in value as object) {
      const field = (value as Record<string, unknown>)[key];
      if (field === undefined) continue;
      marks.push(key);
      flatten(field, numbers, marks);
    }
    marks.push(false);
  }
}

/** Neighbouring cells mostly have one shape, so the last one written and the last one read are kept. */
let written: { marks: unknown[]; text: Buffer } | undefined;
let read: { text: string; shape: Shape } | undefined;

const padded = (bytes: number) => Math.ceil(bytes / 8) * 8;

/** `value` is made of objects, numbers, Float64Arrays, strings and lists of strings. */
export function encodeRecord(head: Head, value: object): Buffer {
  const numbers: (number | Float64Array)[] = [];
  const marks: unknown[] = [];
  flatten(value, numbers, marks);
  if (written?.marks.length !== marks.length || written.marks.some((mark, i) => mark !== marks[i])) {
    written = { marks, text: Buffer.from(JSON.stringify(shapeOf(value))) };
  }
  const shapeBytes = written.text.length;
  const start = HEAD_BYTES + padded(shapeBytes);
  let length = 0;
  for (const item of numbers) length += typeof item === 'number' ? 1 : item.length;

  const bytes = Buffer.allocUnsafe(start + 8 * length).fill(0, 0, start);
  const payload = new Float64Array(bytes.buffer, bytes.byteOffset + start, length);
  let at = 0;
  for (const item of numbers) {
    if (typeof item === 'number') payload[at++] = item;
    else if (item.length === 1) payload[at++] = item[0];
    else {
      payload.set(item, at);
      at += item.length;
    }
  }
  bytes.set(MARK);
  bytes.writeUInt32LE(bytes.length, 8);
  bytes.writeUInt32LE(KINDS.indexOf(head.kind), 12);
  bytes.write(head.key, 16, 16, 'hex');
  bytes.writeDoubleLE(head.first, 32);
  bytes.writeDoubleLE(head.count, 40);
  bytes.writeDoubleLE(head.seconds, 48);
  bytes.writeUInt32LE(shapeBytes, 56);
  bytes.writeUInt16LE(head.page ?? 0, 60);
  bytes.writeUInt16LE(head.pages ?? 0, 62);
  bytes.set(written.text, HEAD_BYTES);
  bytes.writeUInt32LE(crc32(bytes.subarray(8)), 4);
  return bytes;
}

/** The size that the record at `at` claims to have; 0 if none starts there. */
export function claimedSize(bytes: Buffer, at = 0): number {
  if (bytes.length - at < HEAD_BYTES || bytes.readUInt32LE(at) !== MARK.readUInt32LE(0)) return 0;
  return bytes.readUInt32LE(at + 8);
}

/** The record at `at`; undefined if it is cut off or damaged. */
export function readRecord(source: Buffer, at = 0): ResultRecord | undefined {
  const size = claimedSize(source, at);
  if (size < HEAD_BYTES || at + size > source.length) return undefined;
  const bytes = source.subarray(at, at + size);
  if (crc32(bytes.subarray(8)) !== bytes.readUInt32LE(4)) return undefined;
  return {
    kind: KINDS[bytes.readUInt32LE(12)],
    key: bytes.toString('hex', 16, 32),
    first: bytes.readDoubleLE(32),
    count: bytes.readDoubleLE(40),
    seconds: bytes.readDoubleLE(48),
    page: bytes.readUInt16LE(60),
    pages: bytes.readUInt16LE(62),
    bytes,
  };
}

/** The records of a task's result, in order; undefined if any is damaged. */
export function splitRecords(result: Uint8Array): ResultRecord[] | undefined {
  const bytes = Buffer.from(result.buffer, result.byteOffset, result.length);
  const records: ResultRecord[] = [];
  for (let at = 0; at < bytes.length; ) {
    const record = readRecord(bytes, at);
    if (!record) return undefined;
    records.push(record);
    at += record.bytes.length;
  }
  return records;
}

/** The time that a worker spent simulating a task. */
export function secondsOf(result: Uint8Array): number {
  return (splitRecords(result) ?? []).reduce((sum, record) => sum + record.seconds, 0);
}

/** The value of a record. Its arrays are views on the record's bytes, where those are aligned. */
export function decodeValue<Value>(record: Buffer): Value {
  const shapeBytes = record.readUInt32LE(56);
  const text = record.toString('utf8', HEAD_BYTES, HEAD_BYTES + shapeBytes);
  if (text !== read?.text) read = { text, shape: JSON.parse(text) };
  const { buffer, byteOffset } = record.byteOffset % 8 ? new Uint8Array(record) : record;
  let at = byteOffset + HEAD_BYTES + padded(shapeBytes);
  const build = (shape: Shape): unknown => {
    if (typeof shape === 'number') {
      const numbers = new Float64Array(buffer, at, Math.abs(shape));
      at += 8 * numbers.length;
      return shape < 0 ? numbers[0] : numbers;
    }
    if (typeof shape === 'string' || Array.isArray(shape)) return shape;
    const value: Record<string, unknown> = {};
    for (const key in shape) value[key] = build((shape as Record<string, Shape>)[key]);
    return value;
  };
  return build(read.shape) as Value;
}
