import { randomUUID } from 'node:crypto';
import { existsSync, writeSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { InputError } from '../messages/errors.ts';

export { textIfAny } from '../host/node/files.ts';

export function requireFolder(path: string): void {
  if (!existsSync(path)) throw new InputError(`There is no folder ${path}`);
}

/** Writes a file by rename, so that a failure leaves the earlier one as it was. */
export async function replaceFile(
  path: string,
  data: string | Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await writeFile(draft, data, { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** One write may take only some of the bytes, as when the disk is nearly full. */
export function writeAll(descriptor: number, bytes: Uint8Array, position?: number): void {
  for (let done = 0; done < bytes.length; ) {
    done += writeSync(descriptor, bytes, done, bytes.length - done, position === undefined ? null : position + done);
  }
}
