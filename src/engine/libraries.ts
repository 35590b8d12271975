import type { Exports } from '../host/types.ts';

const authoring = (): Promise<Exports> => import('../authoring.ts');

/** A module gets the running copy of manyarms, whatever its project has installed: two tracers cannot work together. */
export const libraries = { manyarms: authoring, 'manyarms/authoring': authoring };

/** Called by each entry point that has more of `manyarms` to give than the names for authors. */
export function offerLibrary(load: () => Promise<Exports>): void {
  libraries.manyarms = load;
}
