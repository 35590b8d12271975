/**
 * Cuts Arrow's IPC formats into parts that each decode alone, since the decoder takes whole tables and a file may not
 * fit in memory. The layouts are those of Message.fbs and File.fbs in the Arrow columnar format.
 */
import { joinBytes } from '../host/bytes.ts';
import { mendSchema } from './arrow-schema.ts';
import { fieldAt, follow, itemsAt, viewOf } from './flatbuffers.ts';
import type { Bytes } from './source.ts';

const PART_BYTES = 2 ** 22;
const CONTINUATION = -1;
/** The marker and the length that come before a message; the magic and its padding that open a file. */
const PREFIX_BYTES = 8;
/** The footer's length and the magic that close a file. */
const SUFFIX_BYTES = 10;
const BLOCK_BYTES = 24;
const MESSAGE = { headerType: 1, header: 2, bodyLength: 3 };
const HEADER_TYPE = { schema: 1, dictionary: 2 };
const FOOTER = { schema: 1, dictionaries: 2, recordBatches: 3 };

const rootField = (view: DataView, field: number) => fieldAt(view, follow(view, 0), field);
const int64 = (view: DataView, at: number) => Number(view.getBigInt64(at, true));

/** A stream's messages, or those of several streams one after another. */
async function* messagesOf(bytes: Bytes) {
  let [window, windowStart] = [new Uint8Array(0), 0];
  async function take(start: number, length: number) {
    if (length < 0 || start + length > bytes.size) throw new Error('it ends within a message');
    if (start + length > windowStart + window.length) {
      [window, windowStart] = [await bytes.read(start, start + Math.max(length, PART_BYTES)), start];
    }
    return window.subarray(start - windowStart, start - windowStart + length);
  }
  for (let at = 0; at < bytes.size; ) {
    const prefix = viewOf(await take(at, PREFIX_BYTES));
    if (prefix.getInt32(0, true) !== CONTINUATION) throw new Error(`no message starts at byte ${at}`);
    let length = PREFIX_BYTES + prefix.getUint32(4, true);
    if (length > PREFIX_BYTES) {
      const metadata = viewOf((await take(at, length)).subarray(PREFIX_BYTES));
      const body = rootField(metadata, MESSAGE.bodyLength);
      length += body && Math.max(0, int64(metadata, body));
      const type = metadata.getUint8(rootField(metadata, MESSAGE.headerType));
      if (type === HEADER_TYPE.schema) mendSchema(metadata, follow(metadata, rootField(metadata, MESSAGE.header)));
      yield { type, content: await take(at, length) };
    }
    at += length;
  }
}

/** Each part repeats the schema and the dictionaries so far. */
export async function* partsOfStream(bytes: Bytes): AsyncGenerator<Uint8Array[]> {
  let standing: Uint8Array[] = [];
  let part: Uint8Array[] = [];
  let length = 0;
  for await (const { type, content } of messagesOf(bytes)) {
    if (part.length > 0 && (type === HEADER_TYPE.schema || length >= PART_BYTES)) {
      yield part;
      if (type === HEADER_TYPE.schema) standing = [];
      [part, length] = [[...standing], 0];
    }
    if (type === HEADER_TYPE.schema || type === HEADER_TYPE.dictionary) standing.push(content.slice());
    part.push(content);
    length += content.length;
  }
  yield part;
}

interface Block {
  start: number;
  end: number;
  /** Its entry in the footer. */
  entry: Uint8Array;
}

/** One of the footer's lists of messages, and a way to replace it in place by a list that is no longer. */
function blockList(footer: Uint8Array, field: number) {
  const view = viewOf(footer);
  const entries = itemsAt(view, follow(view, 0), field, BLOCK_BYTES);
  const blocks = entries.map((at): Block => {
    const start = int64(view, at);
    const end = start + view.getUint32(at + 8, true) + int64(view, at + 16);
    return { start, end, entry: footer.slice(at, at + BLOCK_BYTES) };
  });
  function replace(kept: readonly Block[], newStart: (block: Block, index: number) => number): void {
    if (entries.length > 0) view.setUint32(entries[0] - 4, kept.length, true);
    for (const [index, block] of kept.entries()) {
      footer.set(block.entry, entries[index]);
      view.setBigInt64(entries[index], BigInt(newStart(block, index)), true);
    }
  }
  return { blocks, replace };
}

/** Each part is a small file: all the dictionaries, some record batches, and a footer that lists only those. */
export async function* partsOfFile(bytes: Bytes): AsyncGenerator<Uint8Array> {
  const suffix = await bytes.read(Math.max(0, bytes.size - SUFFIX_BYTES), bytes.size);
  const footerStart = bytes.size - SUFFIX_BYTES - viewOf(suffix).getUint32(0, true);
  if (!new TextDecoder().decode(suffix).endsWith('ARROW1') || footerStart < 0) throw new Error('its end is cut off');
  const footer = await bytes.read(footerStart, bytes.size);
  mendSchema(viewOf(footer), follow(viewOf(footer), rootField(viewOf(footer), FOOTER.schema)));
  const [dictionaries, batches] = [FOOTER.dictionaries, FOOTER.recordBatches].map((field) => blockList(footer, field));
  const opening = [await bytes.read(0, PREFIX_BYTES)];
  const starts = [PREFIX_BYTES];
  for (const [index, { start, end }] of dictionaries.blocks.entries()) {
    opening.push(await bytes.read(start, end));
    starts.push(starts[index] + end - start);
  }
  dictionaries.replace(dictionaries.blocks, (_, index) => starts[index]);

  const { blocks } = batches;
  let next = 0;
  do {
    const first = next;
    const start = blocks[first]?.start ?? 0;
    let end = blocks[next++]?.end ?? 0;
    while (next < blocks.length && blocks[next].start >= end && blocks[next].end - start <= PART_BYTES) {
      end = blocks[next++].end;
    }
    batches.replace(blocks.slice(first, next), (block) => starts[starts.length - 1] + block.start - start);
    yield joinBytes([...opening, await bytes.read(start, end), footer]);
  } while (next < blocks.length);
}
