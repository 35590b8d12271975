import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluator } from '../../src/formula/evaluate.ts';
import { InputError } from '../../src/messages/errors.ts';

const evaluate = (text: string, values = {}) => evaluator(text, Object.keys(values)).evaluate((name) => values[name]);

test.each([
  ['1 + 2 * 3', 7],
  ['8 - 2 - 1', 5],
  ['8 / 4 / 2', 1],
  ['-2^2', -4],
  ['2^3^2', 512],
  ['2 ** -1', 0.5],
  ['1_000_000 + 1e7 + .5 + 5.', 11_000_005.5],
  ['max(1, 5, 3) − min(2, 4) × 2', 1],
  ['if(1 + 1 == 2, 10, 20) + (3 <= 2)', 10],
  ['ln(e) + log10(100) + log2(8) + floor(pi)', 9],
])('%s is %d', (text, value) => expect(evaluate(text)).toBe(value));

test('a given name hides a constant, and may be in any script', () => {
  expect(evaluate('e * Δ', { e: 2, Δ: 3 })).toBe(6);
});

test.each([
  ['2 * (gap + 1', 'expected an operator or ")" but found the end at character 13'],
  ['2 gap', 'expected an operator but found "gap" at character 3\n  2 gap\n    ^'],
  ['1 + gpa', 'unknown name "gpa" (did you mean "gap"?) at character 5'],
  ['sqr(2)', 'unknown function "sqr" (did you mean "sqrt"?)'],
  ['max(1)', 'max takes at least 2 operands, not 1'],
  ['0 < gap < 1', 'a chain of comparisons'],
  ['constructor(1)', 'unknown function'],
  ['process.exit(1)', 'found "."'],
  [`${'('.repeat(900)}1`, 'levels of nesting'],
  ['1+'.repeat(2000), 'at most 2000 characters'],
])('refuses %.20s', (text, message) => expect(() => evaluate(text, { gap: 1 })).toThrow(message));

test('agrees with JavaScript on sums and products', () => {
  const { sum } = fc.letrec((tie) => ({
    sum: fc.oneof(
      { maxDepth: 5 },
      fc.integer({ min: 1, max: 99 }).map(String),
      fc.tuple(tie('sum'), fc.constantFrom('+', '-', '*', '/'), tie('sum')).map((parts) => parts.join(' ')),
      tie('sum').map((inner) => `-(${inner})`),
    ),
  }));
  const agrees = (text) => Object.is(evaluate(text), new Function(`return ${text}`)());
  fc.assert(fc.property(sum, agrees), { seed: 1 });
});

test('any text is evaluated or refused as input', () => {
  const text = fc.string({ unit: fc.constantFrom(...'12.e_+-*/^(),<=! x', 'max', 'if') });
  const isHandled = (formula) => {
    try {
      return typeof evaluate(formula, { x: 1 }) === 'number';
    } catch (error) {
      return error instanceof InputError;
    }
  };
  fc.assert(fc.property(text, isHandled), { seed: 1, numRuns: 1000 });
});
