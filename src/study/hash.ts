import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { BuildFailure } from 'esbuild';
import { InputError } from '../messages/errors.ts';

export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20, signal })) hash.update(chunk);
  return hash.digest('hex');
}

/** Covers the module and the local files that it imports, wherever their folder is. It runs none of them. */
export async function hashModule(path: string): Promise<string> {
  const entry = await realpath(path);
  const folder = dirname(entry);
  const { build } = await import('esbuild');
  const { metafile } = await build({
    entryPoints: [entry],
    absWorkingDir: folder,
    bundle: true,
    packages: 'external',
    external: ['manyarms'],
    platform: 'node',
    format: 'esm',
    write: false,
    metafile: true,
    logLevel: 'silent',
  }).catch((failure: BuildFailure) => {
    const [{ location, text } = { location: null, text: failure.message }] = failure.errors ?? [];
    throw new InputError(location ? `${location.file}:${location.line}:${location.column + 1}: ${text}` : text);
  });
  const hash = createHash('sha256').update(await hashFile(entry));
  for (const name of Object.keys(metafile.inputs).sort()) {
    // esbuild lists a JSON file with its import attributes, and the files of a computed import under their pattern too.
    const file = name.replace(/ with \{.*\}$/, '');
    if (!file.includes('*')) hash.update(`${file}\0${await hashFile(resolve(folder, file))}`);
  }
  return hash.digest('hex');
}
