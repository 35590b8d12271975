import type { Study } from '../model/study.ts';
import type { Catalogue } from './catalogue.ts';
import type { LoadOptions, Spec } from './types.ts';

export type { Catalogue, CatalogueEntry, Setting } from './catalogue.ts';
export type { LoadOptions, Spec } from './types.ts';

// Both load their code when called, so that a run can start its workers first.

/** Checks a study, given as an object or as the path of a YAML or JSON file, and expands it into cells. */
export async function loadStudy(spec: string | Spec, options?: LoadOptions): Promise<Study> {
  return (await import('./load.ts')).load(spec, options);
}

/** Every built-in policy, environment and setting. */
export async function listCatalogue(): Promise<Catalogue> {
  return (await import('./catalogue.ts')).catalogue();
}
