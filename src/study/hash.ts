import { host } from '#host';
import { libraries } from '../engine/libraries.ts';
import { keepBundle } from '../host/bundles.ts';

/** Covers the module and the local files that it imports, wherever their folder is, and keeps that code to be run. */
export async function hashModule(path: string): Promise<string> {
  const bundle = await host.modules.bundle(path, libraries);
  keepBundle(bundle);
  return bundle.hash;
}
