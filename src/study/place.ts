import { InputError } from '../messages/errors.ts';
import { suggest } from '../messages/suggest.ts';

/** The keys and list positions that lead to a value. */
export type Path = readonly (string | number)[];

export type Mapping = Record<string, unknown>;

/** A fault at a path of the spec. `loadStudy` adds the file, line and column. */
export class SpecError extends InputError {
  readonly path: Path;

  constructor(path: Path, reason: string) {
    super(path.length ? `${keyName(path)}: ${reason}` : reason);
    this.path = path;
  }
}

/** Such as `policies[1].trials`. Positions count from 1, like arms. */
function keyName(path: Path): string {
  return path.map((step, depth) => (typeof step === 'number' ? `[${step + 1}]` : depth ? `.${step}` : step)).join('');
}

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A value as a message shows it. */
export function shown(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

export const NO_BREAK_SPACE = 'a no-break space, as in text copied from a web page, stands for a plain one';

export const NO_COMMAS = 'write numbers without commas, and lists in [ ]';

export function rejectUnknownKeys(given: Mapping, known: readonly string[], path: Path): void {
  const key = Object.keys(given).find((name) => !known.includes(name));
  if (key === undefined) return;
  let advice = suggest(key, known);
  if (key.includes('\u00a0')) advice = NO_BREAK_SPACE;
  else if (given[key] === null && /[:=]/.test(key)) advice = 'write "key: value", with a colon and a space';
  else if (given[key] === null && key.includes(')')) advice = 'put a formula that has commas in quotes';
  else if (given[key] === null && /^\d+$/.test(key)) advice = NO_COMMAS;
  throw new SpecError([...path, key], `unknown key; ${advice}`);
}
