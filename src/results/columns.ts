import { Bool, type Data, type DataType, Dictionary, Float64, Int32, makeData, Utf8, Vector } from 'apache-arrow';
import { joinBytes } from '../host/bytes.ts';
import type { Axis, Scalar } from '../model/study.ts';
import type { Columns, ColumnTypes } from '../model/tally.ts';
import { MAX_INT32 } from './format.ts';

export const BATCH_ROWS = 65_536;
/** Most tables are small, and a full batch of every column would be tens of megabytes. */
const SMALL_ROWS = 1024;
const MAX_BATCH_CHARACTERS = 2 ** 23;

function bitmap(length: number, isSet: (row: number) => boolean): Uint8Array {
  const bits = new Uint8Array(Math.ceil(length / 8));
  for (let row = 0; row < length; row++) if (isSet(row)) bits[row >> 3] |= 1 << (row & 7);
  return bits;
}

/** Marks the values that are not NaN, and zeroes the rest: processors differ in the bits of a NaN. */
function clearNulls(values: Float64Array): { nullCount: number; nullBitmap?: Uint8Array } {
  if (!values.includes(NaN)) return { nullCount: 0 };
  const nullBitmap = new Uint8Array(Math.ceil(values.length / 8));
  let nullCount = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) {
      values[row] = 0;
      nullCount++;
    } else nullBitmap[row >> 3] |= 1 << (row & 7);
  }
  return { nullCount, nullBitmap };
}

/** Arrow data from numbers in which NaN stands for null. */
function fromNumbers(type: DataType, values: Float64Array, dictionary?: Vector<Utf8>): Data {
  const { length } = values;
  const common = { length, ...clearNulls(values) };
  if (type instanceof Float64) return makeData({ type, data: values, ...common });
  if (type instanceof Bool) return makeData({ type, data: bitmap(length, (row) => values[row] !== 0), ...common });
  const data = new Int32Array(values);
  if (type instanceof Dictionary) return makeData({ type, data, dictionary, ...common });
  return makeData({ type: type as Int32, data, ...common });
}

const encoder = new TextEncoder();

/** Texts are encoded as they come, since strings that wait for the end of a batch are slow to collect. */
class Texts {
  characters = 0;
  private bytes = new Uint8Array(0);
  private readonly offsets = [0];
  private readonly nulls = new Set<number>();

  add(text: string | null): void {
    const at = this.offsets[this.offsets.length - 1];
    // UTF-8 takes at most three bytes for each unit of a string.
    const most = at + 3 * (text?.length ?? 0);
    if (most > this.bytes.length) this.bytes = joinBytes([this.bytes, new Uint8Array(most)]);
    if (text === null) this.nulls.add(this.offsets.length - 1);
    this.characters += text?.length ?? 0;
    this.offsets.push(at + encoder.encodeInto(text ?? '', this.bytes.subarray(at)).written);
  }

  /** All that were added since the last call, valid until the next `add`. */
  take(): Data<Utf8> {
    const valueOffsets = new Int32Array(this.offsets);
    const length = valueOffsets.length - 1;
    const nullBitmap = bitmap(length, (row) => !this.nulls.has(row));
    this.characters = 0;
    this.offsets.length = 1;
    this.nulls.clear();
    const data = this.bytes.subarray(0, valueOffsets[length]);
    return makeData({ type: new Utf8(), length, valueOffsets, data, nullBitmap });
  }
}

function dictionaryOf(words: Iterable<string>): Vector<Utf8> {
  const texts = new Texts();
  for (const word of words) texts.add(word);
  return new Vector([texts.take()]);
}

function withRoom(values: Float64Array, length: number): Float64Array {
  if (length <= values.length) return values;
  const larger = new Float64Array(length <= SMALL_ROWS ? SMALL_ROWS : BATCH_ROWS);
  larger.set(values);
  return larger;
}

const NUMERIC = { integer: new Int32(), number: new Float64(), boolean: new Bool() };

/** One column of the batch being filled. */
export interface ColumnBuffer {
  name: string;
  type: DataType;
  /** It holds so much text that the batch should end. */
  full?: boolean;
  /** Copies `count` rows of a cell's table, from its row `from`, to the batch's row `at`. */
  put(at: number, count: number, cell: number, table: Columns, from: number): void;
  /** The first `length` rows, valid until the next `put`. */
  take(length: number): Data;
}

/** Makes buffers for a column with one value a cell. Text goes in a dictionary, whose `id` keeps the bytes repeatable. */
export function cellColumn(
  { name, type: kind }: Pick<Axis, 'name' | 'type'>,
  byCell: readonly (Scalar | null)[],
  id: number,
): () => ColumnBuffer {
  const words = new Map<string, number>();
  const code = (word: string) => words.get(word) ?? words.set(word, words.size).size - 1;
  const codes = byCell.map((value) => (value === null ? NaN : kind === 'text' ? code(String(value)) : Number(value)));
  const dictionary = kind === 'text' ? dictionaryOf(words.keys()) : undefined;
  const type =
    kind === 'text'
      ? new Dictionary(new Utf8(), new Int32(), id)
      : NUMERIC[kind === 'integer' && codes.some((value) => Math.abs(value) > MAX_INT32) ? 'number' : kind];
  return () => {
    let values: Float64Array = new Float64Array(0);
    return {
      name,
      type,
      put(at, count, cell) {
        values = withRoom(values, at + count);
        if (count === 1) values[at] = codes[cell];
        else values.fill(codes[cell], at, at + count);
      },
      take: (length) => fromNumbers(type, values.subarray(0, length), dictionary),
    };
  };
}

/** A column that cells' tables supply; null for the cells that lack it. */
export function valueColumn(name: string, kind: ColumnTypes[string] | 'boolean'): ColumnBuffer {
  if (kind === 'text') {
    const texts = new Texts();
    return {
      name,
      type: new Utf8(),
      put(_at, count, _cell, table, from) {
        const source = table[name] as readonly string[] | undefined;
        for (let row = 0; row < count; row++) texts.add(source?.[from + row] ?? null);
        this.full = texts.characters > MAX_BATCH_CHARACTERS;
      },
      take: () => texts.take(),
    };
  }
  let values: Float64Array = new Float64Array(0);
  return {
    name,
    type: NUMERIC[kind],
    put(at, count, _cell, table, from) {
      values = withRoom(values, at + count);
      const source = table[name] as Float64Array | undefined;
      if (!source) values.fill(NaN, at, at + count);
      else if (count > 32) values.set(source.subarray(from, from + count), at);
      else for (let row = 0; row < count; row++) values[at + row] = source[from + row];
    },
    take: (length) => fromNumbers(NUMERIC[kind], values.subarray(0, length)),
  };
}
