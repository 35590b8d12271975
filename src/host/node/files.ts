import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { addAbortSignal, pipeline } from 'node:stream';
import { brotliDecompressSync, createGunzip, gunzipSync } from 'node:zlib';
import type { Bytes, HostFiles } from '../types.ts';

/** Errors reach whoever reads the result. */
const gunzip: Bytes['gunzip'] = (chunks) => pipeline(chunks, createGunzip({ chunkSize: 2 ** 16 }), () => {});

/** Copied, since typed arrays need an aligned start. */
const decompress: Bytes['decompress'] = (codec, page) =>
  new Uint8Array(codec === 'gzip' ? gunzipSync(page) : brotliDecompressSync(page));

/** No handle outlives a read, so none needs closing. */
async function openBytes(location: string): Promise<Bytes> {
  const { size } = await stat(location);
  async function read(start: number, end: number) {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    const file = await open(location);
    try {
      for (let filled = 0; filled < bytes.length; ) {
        const { bytesRead } = await file.read(bytes, filled, Math.min(bytes.length - filled, 2 ** 30), start + filled);
        if (bytesRead === 0) throw new Error('it shrank while being read');
        filled += bytesRead;
      }
    } finally {
      await file.close();
    }
    return bytes;
  }
  return { size, read, gunzip, decompress };
}

export const files: HostFiles = {
  locate: resolve,
  relative: (folder, location) => relative(folder, location).replaceAll(sep, '/'),
  split: (path) => ({ folder: dirname(path), name: basename(path) }),
  kindOf(location) {
    const stats = statSync(location);
    return stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
  },
  namesIn: (folder) => readdirSync(folder),
  stream(path, signal) {
    const stream = path === undefined ? process.stdin : createReadStream(path);
    return signal ? addAbortSignal(signal, stream) : stream;
  },
  open: openBytes,
  revisionOf(location) {
    const { ino, size, mtimeNs } = statSync(location, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  },
};

/** A file's trimmed text; empty if it cannot be read. */
export function textIfAny(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
}
