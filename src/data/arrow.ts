import {
  type Column,
  CompressionType,
  type DataType,
  getCompressionCodec,
  setCompressionCodec,
  Type,
  tableFromIPC,
} from '@uwdata/flechette';
import { decompress as decompressZstd } from 'fzstd';
import { InputError } from '../messages/errors.ts';
import { trueScale } from './arrow-schema.ts';
import { decimalValue } from './decimals.ts';
import { decompressLz4Frame } from './lz4.ts';
import { type Batch, quote } from './source.ts';

// pandas and R compress Feather files unless told otherwise, and Flechette brings no codecs.
const decoders = [
  [CompressionType.LZ4_FRAME, decompressLz4Frame],
  // Copied, since typed arrays need an aligned start.
  [CompressionType.ZSTD, (bytes: Uint8Array) => decompressZstd(bytes).slice()],
] as const;
for (const [type, decode] of decoders) {
  const encode = () => {
    throw new Error('manyarms registered this codec only for reading');
  };
  if (!getCompressionCodec(type)) setCompressionCodec(type, { decode, encode });
}

/** Values as they are stored, where plain numbers would round them or pass a date off as one. */
const EXACT = { useBigInt: true, useDecimalInt: true, useDate: true };

function valueType(type: DataType): DataType {
  if (type.typeId === Type.Dictionary) return valueType(type.dictionary);
  return type.typeId === Type.RunEndEncoded ? valueType(type.children[1].type) : type;
}

function valuesOf(column: Column<unknown>, title: string): ArrayLike<unknown> {
  const type = valueType(column.type);
  if (type.typeId === Type.Time || type.typeId === Type.Duration || type.typeId === Type.Interval) {
    throw new InputError(`column ${quote(title)} holds times or durations; save it as plain numbers`);
  }
  if (type.typeId === Type.Decimal) {
    return Array.from(column, (value) =>
      value === null ? null : decimalValue(value as bigint, trueScale(type.scale)),
    );
  }
  return column.type.typeId === Type.Int || column.type.typeId === Type.Float ? column.toArray() : Array.from(column);
}

export async function* readArrow(parts: AsyncIterable<Uint8Array | Uint8Array[]>): AsyncGenerator<Batch> {
  let rows = 0;
  for await (const part of parts) {
    const table = tableFromIPC(part, EXACT);
    const header = table.schema.fields.map((field) => field.name);
    const before = rows;
    rows += table.numRows;
    yield {
      header,
      length: table.numRows,
      column: (place) => valuesOf(table.getChildAt(place), header[place]),
      row: (index) => before + index + 1,
    };
  }
}
