import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../messages/errors.ts';
import type { FileRef } from '../model/parameters.ts';

/** Links are not followed, so nothing outside the folder is found. */
async function* filesNamed(name: string, folder: string): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  if (entries.some((entry) => entry.isFile() && entry.name === name)) yield join(folder, name);
  for (const entry of entries) {
    const searched = entry.isDirectory() && entry.name !== 'node_modules' && !entry.name.startsWith('.');
    if (searched) yield* filesNamed(name, join(folder, entry.name));
  }
}

/** The operator's own copy of a module, found by file name and hash. A path from the queue is never opened. */
export async function findModule({ path, hash }: FileRef, allowed: readonly string[]): Promise<string> {
  const { hashModule } = await import('../study/hash.ts');
  const name = path.replace(/^.*[\\/]/, '');
  let reason = allowed.length
    ? 'is in none of its allowed folders'
    : 'is not allowed: start the worker with --allow and a folder that holds a copy';
  for (const folder of allowed) {
    for await (const candidate of filesNamed(name, folder)) {
      try {
        if ((await hashModule(candidate)) === hash) return candidate;
        reason = 'differs from its copy, or a file that it imports does';
      } catch (error) {
        reason = `cannot be read: ${(error as Error).message}`;
      }
    }
  }
  throw new InputError(`The module ${path} ${reason}`);
}
