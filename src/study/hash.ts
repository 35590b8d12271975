import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { keepBundle } from '../host/bundles.ts';

export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20, signal })) hash.update(chunk);
  return hash.digest('hex');
}

/** Covers the module and the local files that it imports, wherever their folder is, and keeps that code to be run. */
export async function hashModule(path: string): Promise<string> {
  const bundle = await (await import('./bundle.ts')).bundleModule(path);
  keepBundle(bundle);
  return bundle.hash;
}
