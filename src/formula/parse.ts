import { InputError } from '../messages/errors.ts';
import { type Formula, FUNCTIONS } from './syntax.ts';

const MAX_FORMULA_LENGTH = 2000;
const MAX_NESTING = 100;

/** An error that quotes the formula, with a caret under the character at offset `at`. */
export function formulaError(text: string, at: number, reason: string): InputError {
  const line = text.replace(/\s/g, ' ');
  return new InputError(`${reason} at character ${at + 1}\n  ${line}\n  ${' '.repeat(at)}^`);
}

const isFunction = (name: string): name is keyof typeof FUNCTIONS => Object.hasOwn(FUNCTIONS, name);

export const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const NUMBER = /(?:\d(?:_?\d)*\.?(?:\d(?:_?\d)*)?|\.\d(?:_?\d)*)(?:[eE][+-]?\d+)?/;
const TOKEN = new RegExp(`(?<number>${NUMBER.source})|(?<name>${NAME.source})|\\*\\*|[<>=!]=|\\S`, 'gu');

/** Other spellings that people bring from Python, R and typeset text. */
const SYNONYMS = new Map(Object.entries({ '**': '^', '−': '-', '×': '*', '·': '*', ln: 'log' }));

/** Binary operators that group to the left, loosest first. */
const LEVELS = [
  ['<', '<=', '>', '>=', '==', '!='],
  ['+', '-'],
  ['*', '/'],
];

/**
 * Parses arithmetic as in mathematics: `-x^2` is `-(x^2)`, and `2^3^2` is `2^(3^2)`.
 * It checks the operand counts of `FUNCTIONS`; names, and calls of anything else, are the caller's to check.
 */
export function parseFormula(text: string): Formula {
  if (text.length > MAX_FORMULA_LENGTH) {
    throw new InputError(`a formula may have at most ${MAX_FORMULA_LENGTH} characters, and this has ${text.length}`);
  }
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: written, index, groups }) => ({
    written,
    symbol: SYNONYMS.get(written) ?? written,
    at: index,
    kind: groups?.number ? 'number' : groups?.name ? 'name' : 'symbol',
  }));
  tokens.push({ written: '', symbol: '', at: text.length, kind: 'end' });
  let next = 0;
  let depth = 0;

  const take = (...symbols: string[]) => (symbols.includes(tokens[next].symbol) ? tokens[next++] : undefined);
  const call = (name: string, at: number, ...operands: Formula[]): Formula => ({ kind: 'call', name, operands, at });

  function expected(what: string): never {
    const { written, at, kind } = tokens[next];
    throw formulaError(text, at, `expected ${what} but found ${kind === 'end' ? 'the end' : `"${written}"`}`);
  }

  function binary(level = 0): Formula {
    if (level === LEVELS.length) return unary();
    let left = binary(level + 1);
    for (let count = 0, token = take(...LEVELS[level]); token; count++, token = take(...LEVELS[level])) {
      if (level === 0 && count > 0) throw formulaError(text, token.at, 'a chain of comparisons needs parentheses');
      left = call(token.symbol, token.at, left, binary(level + 1));
    }
    return left;
  }

  function unary(): Formula {
    if (++depth > MAX_NESTING) throw formulaError(text, tokens[next].at, `more than ${MAX_NESTING} levels of nesting`);
    const sign = take('-', '+');
    let result = sign ? unary() : atom();
    if (sign?.symbol === '-') result = call('neg', sign.at, result);
    const power = take('^');
    if (power) result = call('^', power.at, result, unary());
    depth--;
    return result;
  }

  function atom(): Formula {
    if (take('(')) {
      const inner = binary();
      return take(')') ? inner : expected('an operator or ")"');
    }
    const { kind, written, symbol, at } = tokens[next];
    if (kind !== 'number' && kind !== 'name') expected('a number, a name or "("');
    next++;
    if (kind === 'number') return { kind, value: Number(written.replaceAll('_', '')), at };
    return take('(') ? functionCall(symbol, at) : { kind: 'name', name: written, at };
  }

  function functionCall(name: string, at: number): Formula {
    const operands: Formula[] = [];
    if (!take(')')) {
      do operands.push(binary());
      while (take(','));
      if (!take(')')) expected('an operator, "," or ")"');
    }
    if (name === 'neg') throw formulaError(text, at, 'unknown function "neg"');
    const [fewest, most] = isFunction(name) ? FUNCTIONS[name] : [0, Number.POSITIVE_INFINITY];
    if (operands.length < fewest || operands.length > most) {
      const count = `${fewest < most ? 'at least ' : ''}${fewest} ${fewest === 1 ? 'operand' : 'operands'}`;
      throw formulaError(text, at, `${name} takes ${count}, not ${operands.length},`);
    }
    return call(name, at, ...operands);
  }

  const formula = binary();
  return tokens[next].kind === 'end' ? formula : expected('an operator');
}
