import { decompress as decompressZstd } from 'fzstd';
import { type Compressors, parquetMetadataAsync, parquetScan, parquetSchema, type SchemaElement } from 'hyparquet';
import { InputError } from '../messages/errors.ts';
import { decimalValue } from './decimals.ts';
import { decompressHadoopLz4, decompressLz4Block } from './lz4.ts';
import { type Batch, type Bytes, quote } from './source.ts';

const scaleOf = ({ logical_type, converted_type, scale = 0 }: SchemaElement): number | undefined =>
  logical_type?.type === 'DECIMAL' ? logical_type.scale : converted_type === 'DECIMAL' ? scale : undefined;

/** hyparquet rounds decimals to doubles, so it is told that they are plain integers or bytes. */
const withoutDecimal = (element: SchemaElement): SchemaElement =>
  scaleOf(element) === undefined ? element : { ...element, logical_type: undefined, converted_type: undefined };

/** Bytes are big-endian two's complement. */
function unscaled(stored: Uint8Array | bigint | number): bigint | number {
  if (typeof stored !== 'object') return stored;
  const unsigned = stored.reduce((value, byte) => (value << 8n) | BigInt(byte), 0n);
  return BigInt.asIntN(8 * stored.length, unsigned);
}

const isTime = ({ logical_type, converted_type = 'UTF8' }: SchemaElement): boolean =>
  logical_type?.type === 'TIME' || ['TIME_MILLIS', 'TIME_MICROS', 'INTERVAL'].includes(converted_type);

/**
 * hyparquet reads Snappy itself. Its companion package of codecs makes a WebAssembly memory as it loads, for which a
 * main thread under `ulimit -v` has too few addresses.
 */
const compressorsOf = ({ decompress }: Bytes): Compressors => ({
  GZIP: (page) => decompress('gzip', page),
  BROTLI: (page) => decompress('brotli', page),
  ZSTD: (page) => decompressZstd(page),
  LZ4: decompressHadoopLz4,
  LZ4_RAW: decompressLz4Block,
});

/** One row group at a time. */
export async function* readParquet(bytes: Bytes): AsyncGenerator<Batch> {
  const slice = async (start: number, end = bytes.size) => (await bytes.read(start, end)).buffer;
  const file = { byteLength: bytes.size, slice };
  const stored = await parquetMetadataAsync(file, { geoparquet: false });
  const elements = parquetSchema(stored).children.map((child) => child.element);
  const header = elements.map((element) => element.name);
  const metadata = { ...stored, schema: stored.schema.map(withoutDecimal) };
  const compressors = compressorsOf(bytes);
  // Old writers leave text unmarked, so bytes are read as text except in a decimal.
  const [scan, rawScan] = await Promise.all(
    [true, false].map((utf8) => parquetScan({ file, metadata, compressors, utf8 })),
  );
  for (const range of scan.ranges.length > 0 ? scan.ranges : [{ rowStart: 0, rowEnd: 0 }]) {
    yield {
      header,
      length: range.rowEnd - range.rowStart,
      async column(place) {
        const [column, scale] = [header[place], scaleOf(elements[place])];
        if (isTime(elements[place])) {
          throw new InputError(`column ${quote(column)} holds times or durations; save it as plain numbers`);
        }
        if (scale === undefined) return scan.readColumn({ column, ...range });
        const values: ArrayLike<Uint8Array | bigint | number | null> = await rawScan.readColumn({ column, ...range });
        return Array.from(values, (value) => (value == null ? null : decimalValue(unscaled(value), scale)));
      },
      row: (index) => range.rowStart + index + 1,
    };
  }
}
