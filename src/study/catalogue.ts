import { environments } from '../environments/index.ts';
import type { Documented, Parameter, Parameters } from '../model/parameters.ts';
import { policyOptions } from '../model/settings.ts';
import { policies } from '../policies/index.ts';
import { label, studyKeys } from './keys.ts';
import { describe, isRequired, isTag, optionsOf } from './shapes.ts';

/** One key of a spec, in words. */
export interface Setting {
  /** A nested key follows its parent, as in `prior.mean`. */
  key: string;
  takes: string;
  required: boolean;
  default?: unknown;
  doc: string;
}

export interface CatalogueEntry {
  type: string;
  summary: string;
  source?: string;
  parameters: Setting[];
}

export interface Catalogue {
  policies: CatalogueEntry[];
  environments: CatalogueEntry[];
  /** Keys that every policy takes. */
  policyOptions: Setting[];
  /** Keys of a study, beside `environment` and `policies`. */
  study: Setting[];
}

export function catalogue(): Catalogue {
  const entry = ({ type = '', summary = '', source, parameters = {} }: Documented) => ({
    type,
    summary,
    source,
    parameters: settings(parameters),
  });
  return {
    policies: policies.map(entry),
    environments: environments.map(entry),
    policyOptions: settings({ label, ...policyOptions }),
    study: settings(studyKeys),
  };
}

function settings(parameters: Parameters, prefix = ''): Setting[] {
  return Object.entries(parameters).flatMap(([name, parameter]) => {
    const key = prefix + name;
    const { doc, default: fallback } = parameter;
    const row = { key, takes: describe(parameter), required: isRequired(parameter), default: fallback, doc };
    return [row, ...nested(parameter, key)];
  });
}

function nested(parameter: Parameter, key: string): Setting[] {
  return optionsOf(parameter).flatMap((option) => {
    if (option.kind === 'list') return nested(option.item, `${key}[]`);
    if (option.kind !== 'object') return [];
    // The row of a one-choice field opens its variant, so it says what the variant is.
    const fields = Object.entries(option.fields).map(([name, field]) => [
      name,
      isTag(field) ? { ...field, doc: option.doc } : field,
    ]);
    return settings(Object.fromEntries(fields), `${key}.`);
  });
}
