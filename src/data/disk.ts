import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Bytes, DataFile } from './source.ts';

/** Errors reach whoever reads the result. */
const gunzip: Bytes['gunzip'] = (chunks) => pipeline(chunks, createGunzip({ chunkSize: 2 ** 16 }), () => {});

/** The only place where data meets Node. No handle outlives a read, so none needs closing. */
export const fileOnDisk = (name: string, location: string): DataFile => ({
  name,
  async open() {
    const { size } = await stat(location);
    async function read(start: number, end: number) {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
      const file = await open(location);
      try {
        for (let filled = 0; filled < bytes.length; ) {
          const { bytesRead } = await file.read(
            bytes,
            filled,
            Math.min(bytes.length - filled, 2 ** 30),
            start + filled,
          );
          if (bytesRead === 0) throw new Error('it shrank while being read');
          filled += bytesRead;
        }
      } finally {
        await file.close();
      }
      return bytes;
    }
    return { size, read, gunzip };
  },
});
