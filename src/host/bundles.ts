/**
 * Users' modules as they were when they were hashed. They run from here and never from their files, so that an edit
 * cannot run under the old hash. Each thread has its own store, which tasks fill.
 */

import { host } from '#host';
import { describeThrown } from '../messages/errors.ts';
import { scriptName } from './script.ts';
import type { Bundle } from './types.ts';

const bundles = new Map<string, Bundle>();

export function keepBundle(bundle: Bundle): void {
  bundles.set(`${bundle.hash} ${bundle.location}`, bundle);
}

export const findBundle = (hash: string, location: string) => bundles.get(`${hash} ${location}`);

export const bundlesOf = (paths: Record<string, string>): Bundle[] =>
  Object.entries(paths).flatMap(([hash, location]) => findBundle(hash, location) ?? []);

/** The innermost line of a user's files in an error's stack, such as `lib/score.ts:12`. */
export function placeOf(thrown: unknown): string | undefined {
  const stack = (thrown instanceof Error && thrown.stack) || '';
  for (const [, name, line, column] of stack.matchAll(/(manyarms-module-\w+):(\d+):(\d+)/g)) {
    const bundle = [...bundles.values()].find((each) => scriptName(each) === name);
    const place = bundle && host.modules.sourceOf(bundle, Number(line) - 2, Number(column) - 1);
    if (place) return place;
  }
  return undefined;
}

/** The message of what was thrown, after its place in a user's files if it has one. */
export const describeInModule = (thrown: unknown): string =>
  [placeOf(thrown), describeThrown(thrown)].filter(Boolean).join(': ');
