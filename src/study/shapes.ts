import { suggest } from '../messages/suggest.ts';
import type { Parameter } from '../model/parameters.ts';
import { describeNumber } from './numbers.ts';
import { isMapping, type Mapping, type Path, rejectUnknownKeys, SpecError, shown } from './place.ts';

export type Plain = Exclude<Parameter, { kind: 'oneOf' }>;
type ObjectParameter = Extract<Parameter, { kind: 'object' }>;

export const optionsOf = (parameter: Parameter): Plain[] =>
  parameter.kind === 'oneOf' ? parameter.options.flatMap(optionsOf) : [parameter];

export const isRequired = (parameter: Parameter) => parameter.default === undefined && !parameter.optional;

const isNumeric = (parameter: Parameter) => parameter.kind === 'number' || parameter.kind === 'integer';

/** What a value must be, in words. */
export function describe(parameter: Parameter): string {
  switch (parameter.kind) {
    case 'number':
    case 'integer':
      return describeNumber(parameter);
    case 'boolean':
      return 'true or false';
    case 'text':
      return 'text';
    case 'file':
      return 'a path';
    case 'choice':
      return parameter.choices.join(' or ');
    case 'list':
      return `a list, each item ${describe(parameter.item)}`;
    case 'named':
      return `a mapping of names, each to ${describe(parameter.item)}`;
    case 'object':
      return `{${Object.entries(parameter.fields).map(describeField).join(', ')}}`;
    case 'oneOf':
      return parameter.options.map(describe).join(', or ');
  }
}

export const isTag = (field: Parameter) => field.kind === 'choice' && field.choices.length === 1;
const describeField = ([name, field]: [string, Parameter]) => (isTag(field) ? `${name}: ${describe(field)}` : name);

/** Whether `raw` has the outline of a value of this parameter, or of a range of them. Its content is checked later. */
function fits(parameter: Parameter, raw: unknown): boolean {
  switch (parameter.kind) {
    case 'number':
    case 'integer':
      return typeof raw === 'number' || typeof raw === 'string' || (isMapping(raw) && ('from' in raw || 'to' in raw));
    case 'boolean':
      return typeof raw === 'boolean';
    case 'text':
      return typeof raw === 'string' || typeof raw === 'number';
    case 'file':
    case 'choice':
      return typeof raw === 'string';
    case 'list':
      return Array.isArray(raw) && (!raw.length || raw.some((item) => fits(parameter.item, item)));
    case 'named':
    case 'object':
      return isMapping(raw);
    case 'oneOf':
      return parameter.options.some((option) => fits(option, raw));
  }
}

/** A list is a sweep where one value is expected, and where a list is expected if its items are whole values. */
export function isSweep(parameter: Parameter, raw: unknown): raw is unknown[] {
  if (!Array.isArray(raw)) return false;
  if (!optionsOf(parameter).some(({ kind }) => kind === 'list')) return true;
  return !fits(parameter, raw) && raw.some((item) => fits(parameter, item));
}

/** The one-choice field, such as `draw` or `rule`, that tells the parameter's mappings apart. */
export function tagOf(parameter: Parameter): string | undefined {
  const objects = optionsOf(parameter).filter((option) => option.kind === 'object');
  if (objects.length < 2) return undefined;
  return objects.flatMap(({ fields }) => Object.keys(fields).filter((name) => isTag(fields[name])))[0];
}

/** The option that `raw` is meant for. */
export function chooseOption(parameter: Parameter, raw: unknown, path: Path): Plain {
  const options = optionsOf(parameter);
  if (options.length === 1) return options[0];
  const fitting = options.filter((option) => fits(option, raw));
  const objects = fitting.filter((option) => option.kind === 'object');
  const first = (test: (option: Plain) => boolean) => fitting.find(test);
  const number = first(({ kind }) => kind === 'number') ?? first(isNumeric);
  let option: Plain | undefined;
  if (typeof raw === 'string') {
    option = first((each) => each.kind === 'choice' && each.choices.includes(raw));
    option ??= first(({ kind }) => kind === 'text' || kind === 'file') ?? number;
  } else if (isMapping(raw) && objects.length && (!number || objects.some(({ fields }) => 'from' in fields))) {
    option = chooseObject(objects, tagOf(parameter), raw, path);
  }
  option ??= number ?? fitting[0] ?? options.find(({ kind }) => kind === 'list' && Array.isArray(raw));
  if (option && (option.kind !== 'choice' || option.choices.includes(String(raw)))) return option;
  throw new SpecError(path, `must be ${describe(parameter)}, not ${shown(raw)}`);
}

function chooseObject(objects: ObjectParameter[], tag: string | undefined, raw: Mapping, path: Path): Plain {
  const tagsOf = ({ fields }: ObjectParameter) => {
    const field = fields[tag ?? ''];
    return field?.kind === 'choice' ? field.choices : [];
  };
  const tags = objects.flatMap(tagsOf);
  if (tag !== undefined && tag in raw) {
    const tagged = objects.find((option) => tagsOf(option).includes(String(raw[tag])));
    if (tagged) return tagged;
    throw new SpecError([...path, tag], `unknown value ${shown(raw[tag])}; ${suggest(String(raw[tag]), tags)}`);
  }
  rejectUnknownKeys(raw, [...new Set(objects.flatMap(({ fields }) => Object.keys(fields)))], path);
  const known = ({ fields }: ObjectParameter) => Object.keys(raw).filter((name) => name in fields);
  const missing = ({ fields }: ObjectParameter) =>
    Object.keys(fields).filter((name) => isRequired(fields[name]) && !(name in raw));
  const [best] = objects.toSorted((a, b) => known(b).length - known(a).length || missing(a).length - missing(b).length);
  if (tag && missing(best).includes(tag)) throw new SpecError(path, `needs the key "${tag}": ${tags.join(' or ')}`);
  return best;
}
