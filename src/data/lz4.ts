import lz4 from 'lz4js';

const BLOCK_CHECKSUMS = 0x10;
const CONTENT_SIZE = 0x08;
const STORED = 0x8000_0000;

/** Walks an LZ4 frame. lz4js's own walk returns wrong bytes for blocks with checksums, which Polars writes. */
export function decompressLz4Frame(frame: Uint8Array): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.byteLength);
  const flags = frame[4];
  // Its declaration wrongly says that it returns nothing.
  const output = new Uint8Array(lz4.decompressBound(frame) as unknown as number);
  let length = 0;
  let at = flags & CONTENT_SIZE ? 15 : 7;
  for (let word = view.getUint32(at, true); word !== 0; word = view.getUint32(at, true)) {
    const start = at + 4;
    const size = word % STORED;
    if (word >= STORED) output.set(frame.subarray(start, start + size), length);
    length = word >= STORED ? length + size : lz4.decompressBlock(frame, output, start, size, length);
    at = start + size + (flags & BLOCK_CHECKSUMS ? 4 : 0);
  }
  return output.subarray(0, length);
}

export function decompressLz4Block(block: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  return output.subarray(0, lz4.decompressBlock(block, output, 0, block.length, 0));
}

/** Parquet's older LZ4: blocks, each after its two sizes. Some writers gave this name to a bare block. */
export function decompressHadoopLz4(page: Uint8Array, length: number): Uint8Array {
  const view = new DataView(page.buffer, page.byteOffset, page.byteLength);
  const output = new Uint8Array(length);
  let [at, filled] = [0, 0];
  while (at + 8 <= page.length) {
    const [end, size] = [filled + view.getUint32(at), view.getUint32(at + 4)];
    if (end > length || at + 8 + size > page.length) break;
    if (lz4.decompressBlock(page, output, at + 8, size, filled) !== end) break;
    [at, filled] = [at + 8 + size, end];
  }
  return at === page.length && filled === length ? output : decompressLz4Block(page, length);
}
