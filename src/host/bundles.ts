/**
 * Users' modules as they were when they were hashed. They run from here and never from their files, so that an edit
 * cannot run under the old hash. Each thread has its own store, which tasks fill.
 */

import { SourceMap } from 'node:module';
import { describeThrown } from '../messages/errors.ts';
import type { Resources } from '../model/cell.ts';

/** A module and the local files that it imports, as one ES module. */
export interface Bundle {
  hash: string;
  /** The module's file, as in `Resources.paths`. */
  location: string;
  /** The same without symbolic links. The text and the source map name files from its folder. */
  entry: string;
  text: string;
  sourceMap: string;
  /** The entries of manyarms that it imports. */
  libraries: string[];
}

/** The variable through which a bundle's text reaches the running manyarms and its own folder. */
export const HOST = '__manyarms';

const bundles = new Map<string, Bundle>();

export function keepBundle(bundle: Bundle): void {
  bundles.set(`${bundle.hash} ${bundle.location}`, bundle);
}

export const findBundle = (hash: string, location: string) => bundles.get(`${hash} ${location}`);

export const bundlesOf = ({ paths }: Resources): Bundle[] =>
  Object.entries(paths).flatMap(([hash, location]) => findBundle(hash, location) ?? []);

/** What stack traces call a bundle. Its own lines are one down, below the import of the host. */
export const scriptName = ({ hash }: Bundle) => `manyarms-module-${hash.slice(0, 16)}`;

/** The innermost line of a user's files in an error's stack, such as `lib/score.ts:12`. */
export function placeOf(thrown: unknown): string | undefined {
  const stack = (thrown instanceof Error && thrown.stack) || '';
  for (const [, name, line, column] of stack.matchAll(/(manyarms-module-\w+):(\d+):(\d+)/g)) {
    const bundle = [...bundles.values()].find((each) => scriptName(each) === name);
    const found = bundle && new SourceMap(JSON.parse(bundle.sourceMap)).findEntry(Number(line) - 2, Number(column) - 1);
    if (found && 'originalSource' in found) return `${decodeURI(found.originalSource)}:${found.originalLine + 1}`;
  }
  return undefined;
}

/** The message of what was thrown, after its place in a user's files if it has one. */
export const describeInModule = (thrown: unknown): string =>
  [placeOf(thrown), describeThrown(thrown)].filter(Boolean).join(': ');
