/**
 * The one binary form of results: what workers return, checkpoints store and shards and queues carry.
 *
 *   0 mark   4 CRC-32 of the rest   8 size   12 kind   16 key   32 first   40 count   48 seconds   56 shape size
 *   60 page   62 pages   64 the value's shape as JSON, padded to 8 bytes; then its numbers as float64
 */
import { host } from '#host';
import { slabFloats } from '../maths/slab.ts';

export const MARK = Uint8Array.of(0x9d, 0x6d, 0x61, 0x01);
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
  bytes: Uint8Array;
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
let written: { marks: unknown[]; text: Uint8Array } | undefined;
let read: { text: Uint8Array; shape: Shape } | undefined;

const padded = (bytes: number) => Math.ceil(bytes / 8) * 8;
const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, HEAD_BYTES);

const MARK_WORD = new DataView(MARK.buffer).getUint32(0, true);
const KEY_BYTES = 16;
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const digitOf = (code: number) => (code & 15) + 9 * (code >> 6);

const zeros = slabFloats();

/** `value` is made of objects, numbers, Float64Arrays, strings and lists of strings. */
export function encodeRecord(head: Head, value: object): Uint8Array {
  const numbers: (number | Float64Array)[] = [];
  const marks: unknown[] = [];
  flatten(value, numbers, marks);
  if (written?.marks.length !== marks.length || written.marks.some((mark, i) => mark !== marks[i])) {
    written = { marks, text: new TextEncoder().encode(JSON.stringify(shapeOf(value))) };
  }
  const shapeBytes = written.text.length;
  const start = HEAD_BYTES + padded(shapeBytes);
  let length = 0;
  for (const item of numbers) length += typeof item === 'number' ? 1 : item.length;

  const floats = zeros(start / 8 + length);
  const bytes = new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength);
  let at = start / 8;
  for (const item of numbers) {
    if (typeof item === 'number') floats[at++] = item;
    else if (item.length === 1) floats[at++] = item[0];
    else {
      floats.set(item, at);
      at += item.length;
    }
  }
  const view = viewOf(bytes);
  view.setUint32(0, MARK_WORD, true);
  view.setUint32(8, bytes.length, true);
  view.setUint32(12, KINDS.indexOf(head.kind), true);
  for (let i = 0; i < KEY_BYTES; i++) {
    bytes[16 + i] = 16 * digitOf(head.key.charCodeAt(2 * i)) + digitOf(head.key.charCodeAt(2 * i + 1));
  }
  view.setFloat64(32, head.first, true);
  view.setFloat64(40, head.count, true);
  view.setFloat64(48, head.seconds, true);
  view.setUint32(56, shapeBytes, true);
  view.setUint16(60, head.page ?? 0, true);
  view.setUint16(62, head.pages ?? 0, true);
  bytes.set(written.text, HEAD_BYTES);
  view.setUint32(4, host.hashing.crc32(bytes.subarray(8)), true);
  return bytes;
}

const wordAt = (bytes: Uint8Array, at: number) =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** The size that the record at `at` claims to have; 0 if none starts there. */
export function claimedSize(bytes: Uint8Array, at = 0): number {
  return bytes.length - at < HEAD_BYTES || wordAt(bytes, at) !== MARK_WORD ? 0 : wordAt(bytes, at + 8);
}

/** The bytes of the record at `at`; undefined if it is cut off or damaged. */
export function soundBytes(source: Uint8Array, at = 0): Uint8Array | undefined {
  const size = claimedSize(source, at);
  if (size < HEAD_BYTES || at + size > source.length) return undefined;
  const { buffer, byteOffset } = source;
  const isSound = host.hashing.crc32(new Uint8Array(buffer, byteOffset + at + 8, size - 8)) === wordAt(source, at + 4);
  return isSound ? new Uint8Array(buffer, byteOffset + at, size) : undefined;
}

/** The record at `at`; undefined if it is cut off or damaged. */
export function readRecord(source: Uint8Array, at = 0): ResultRecord | undefined {
  const bytes = soundBytes(source, at);
  if (!bytes) return undefined;
  const view = viewOf(bytes);
  let key = '';
  for (let i = 0; i < KEY_BYTES; i++) key += HEX[bytes[16 + i]];
  return {
    kind: KINDS[view.getUint32(12, true)],
    key,
    first: view.getFloat64(32, true),
    count: view.getFloat64(40, true),
    seconds: view.getFloat64(48, true),
    page: view.getUint16(60, true),
    pages: view.getUint16(62, true),
    bytes,
  };
}

/** The records of a task's result, in order; undefined if any is damaged. */
export function splitRecords(bytes: Uint8Array): ResultRecord[] | undefined {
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

function hasShape(record: Uint8Array, text: Uint8Array): boolean {
  if (wordAt(record, 56) !== text.length) return false;
  for (let i = 0; i < text.length; i++) if (record[HEAD_BYTES + i] !== text[i]) return false;
  return true;
}

/** Where a value keeps a plain number, and that number's place among all of the record's. */
type NumberField = [parent: Record<string, unknown>, key: string, index: number];

/** A value whose arrays are views on `floats`. Its plain numbers are copies, which it lists. */
function build(shape: Shape, floats: Float64Array): { value: unknown; fields: NumberField[] } {
  const fields: NumberField[] = [];
  let at = 0;
  function part(shape: Shape): unknown {
    if (typeof shape === 'number') {
      at += Math.abs(shape);
      return shape < 0 ? floats[at - 1] : floats.subarray(at - shape, at);
    }
    if (typeof shape === 'string' || Array.isArray(shape)) return shape;
    const value: Record<string, unknown> = {};
    for (const [key, inner] of Object.entries(shape)) {
      if (inner === -1) fields.push([value, key, at]);
      value[key] = part(inner);
    }
    return value;
  }
  return { value: part(shape), fields };
}

function shapeIn(record: Uint8Array): NonNullable<typeof read> {
  if (read && hasShape(record, read.text)) return read;
  const text = new Uint8Array(record.subarray(HEAD_BYTES, HEAD_BYTES + wordAt(record, 56)));
  read = { text, shape: JSON.parse(new TextDecoder().decode(text)) };
  return read;
}

function floatsIn(record: Uint8Array): Float64Array {
  const start = HEAD_BYTES + padded(wordAt(record, 56));
  const { buffer, byteOffset, length } = record.byteOffset % 8 ? new Uint8Array(record) : record;
  return new Float64Array(buffer, byteOffset + start, (length - start) / 8);
}

/** The value of a record. Its arrays are views on the record's bytes, where those are aligned. */
export function decodeValue<Value>(record: Uint8Array): Value {
  return build(shapeIn(record).shape, floatsIn(record)).value as Value;
}

/** Makes a `decodeValue` whose result is valid only until its next call. Records of one shape refill one value. */
export function valueReader<Value>(): (record: Uint8Array) => Value {
  let last: (ReturnType<typeof build> & { text: Uint8Array; floats: Float64Array }) | undefined;
  return (record) => {
    if (last && hasShape(record, last.text)) {
      last.floats.set(floatsIn(record));
      for (const [parent, key, index] of last.fields) parent[key] = last.floats[index];
    } else {
      const [{ text, shape }, floats] = [shapeIn(record), floatsIn(record).slice()];
      last = { text, floats, ...build(shape, floats) };
    }
    return last.value as Value;
  };
}
