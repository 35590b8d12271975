import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { host } from '#host';
import { joinBytes } from '../host/bytes.ts';
import { InputError } from '../messages/errors.ts';
import { whyUnreadable } from './files.ts';
import { grouped, MAX_DEPTH, MAX_SPEC_BYTES, MAX_VALUES } from './limits.ts';
import { STANDARD_INPUT } from './name.ts';
import { NO_BREAK_SPACE, type Path, SpecError } from './place.ts';
import { Spelled, type Spellings } from './spellings.ts';

const MAX_ALIASES = 10_000;

export interface Source {
  /** For `plainCopy`: it may hold `Spelled` values. */
  value: unknown;
  /** `file:line:column` of a path, or of as much of it as is written. */
  locate(path: Path): string;
}

export async function readSource(path: string, signal?: AbortSignal): Promise<Source> {
  const file = path === STANDARD_INPUT ? '<stdin>' : path;
  let text: string;
  try {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of host.files.stream(path === STANDARD_INPUT ? undefined : path, signal)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_SPEC_BYTES) throw new Error(`a spec may have at most ${MAX_SPEC_BYTES / 2 ** 20} MB`);
    }
    text = new TextDecoder('utf-8', { fatal: true }).decode(joinBytes(chunks));
  } catch (error) {
    signal?.throwIfAborted();
    throw new InputError(`${file}: ${whyUnreadable(error)}`);
  }
  return parseSource(text.replace(/\r\n?/g, '\n'), file);
}

/** Parses YAML, of which JSON is a part. */
export function parseSource(text: string, name: string): Source {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const position = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${name}:${line}:${col}`;
  };
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const reasons: Record<string, string> = {
      MULTIPLE_DOCS: 'a file holds one study, and a second document starts here',
      DUPLICATE_KEY: `the key ${/[^:\n]*/.exec(text.slice(problem.pos[0]))} is given twice`,
      RESOURCE_EXHAUSTION: `more than ${MAX_DEPTH} levels of nesting`,
    };
    const { line, col } = lineCounter.linePos(problem.pos[0]);
    const near = text.split('\n', line)[line - 1].slice(Math.max(0, col - 30), col + 30);
    const cause = near.includes('\u00a0') ? NO_BREAK_SPACE : `${problem.message}, near '${near.trim()}'`;
    const reason = reasons[problem.code] ?? `not valid YAML or JSON: ${cause}`;
    throw new InputError(`${position(problem.pos[0])}: ${reason}`);
  }
  try {
    visit(document, {
      Scalar(role, node) {
        const { value, source } = node;
        if (role === 'key' || (typeof value !== 'number' && typeof value !== 'boolean')) return;
        if (source !== undefined && source !== String(value)) node.value = new Spelled(value, source);
      },
    });
    const value = document.toJS({ maxAliasCount: MAX_ALIASES });
    return { value, locate: (path) => position(offsetOf(document, path)) };
  } catch (error) {
    const { message } = error as Error;
    const isBomb = message.includes('alias count');
    throw new InputError(`${name}: ${isBomb ? `aliases repeat a value over ${grouped(MAX_ALIASES)} times` : message}`);
  }
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}

/** A copy of a spec as plain data of bounded size and depth, whether it came from a file or from a program. */
export function plainCopy(spec: unknown, spellings: Spellings, start: Path = []): unknown {
  let values = 0;
  const path = [...start];

  function child(step: string | number, value: unknown): unknown {
    if (path.push(step) > MAX_DEPTH) throw new SpecError(path.slice(0, 1), `more than ${MAX_DEPTH} levels of nesting`);
    const result = copy(value);
    path.pop();
    return result;
  }

  function copy(value: unknown): unknown {
    if (++values > MAX_VALUES) throw new SpecError(path.slice(0, 1), `more than ${grouped(MAX_VALUES)} values`);
    if (value instanceof Spelled) {
      spellings.set(path, value.text);
      return value.value;
    }
    if (typeof value === 'bigint') return Number(value);
    if (typeof value === 'function' || typeof value === 'symbol') {
      throw new SpecError([...path], `a spec is plain data, and cannot hold a ${typeof value}`);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, (item, index) => child(index, item));
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, child(key, item)]));
  }

  return copy(spec);
}
