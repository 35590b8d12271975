/** YAML reads `1.10`, `007` and `True` as numbers and truth values. Where text is expected, they stay as they were typed. */
import type { Parameter } from '../model/parameters.ts';
import type { Files } from './files.ts';
import type { Grid } from './grid.ts';
import type { Path } from './place.ts';
import { type Place, Reader } from './reader.ts';
import { isSweep, optionsOf } from './shapes.ts';

/** A number or truth value that would print otherwise than it was typed. */
export class Spelled {
  readonly value: number | boolean;
  readonly text: string;

  constructor(value: number | boolean, text: string) {
    this.value = value;
    this.text = text;
  }
}

/** Ends with a separator, so that it starts the names of just the paths below it. */
const nameOf = (path: Path) => `${path.join('\n')}\n`;

/** The spellings of a spec's values, by their paths. */
export class Spellings {
  private readonly texts = new Map<string, string>();

  set(path: Path, text: string): void {
    this.texts.set(nameOf(path), text);
  }

  get(path: Path): string | undefined {
    return this.texts.get(nameOf(path));
  }

  /** For a part of the spec that is being replaced. */
  forget(path: Path): void {
    const start = nameOf(path);
    for (const name of this.texts.keys()) if (name.startsWith(start)) this.texts.delete(name);
  }
}

/** Gives a parameter that takes text the spelling of a number or truth value, unless it takes the value itself. */
export class SpellingReader extends Reader {
  private readonly spellings: Spellings;

  constructor(files: Files, spellings: Spellings) {
    super(files);
    this.spellings = spellings;
  }

  override read(parameter: Parameter, raw: unknown, place: Place): Grid {
    const { path } = place;
    const given = isSweep(parameter, raw)
      ? raw.map((item, index) => this.asMeant(parameter, item, [...path, index]))
      : this.asMeant(parameter, raw, path);
    return super.read(parameter, given, place);
  }

  private asMeant(parameter: Parameter, raw: unknown, path: Path): unknown {
    if (typeof raw !== 'number' && typeof raw !== 'boolean') return raw;
    const options = optionsOf(parameter);
    if (options.some(({ kind }) => kind === typeof raw || (kind === 'integer' && Number.isInteger(raw)))) return raw;
    const text = this.spellings.get(path) ?? String(raw);
    const isText = options.some((option) =>
      option.kind === 'choice' ? option.choices.includes(text) : option.kind === 'text' || option.kind === 'file',
    );
    return isText ? text : raw;
  }
}
