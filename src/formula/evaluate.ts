import * as maths from '../maths/elementary.ts';
import { suggest } from '../messages/suggest.ts';
import { formulaError, parseFormula } from './parse.ts';
import { type Formula, FUNCTIONS, type Operator } from './syntax.ts';

export const CONSTANTS: ReadonlyMap<string, number> = new Map(Object.entries({ pi: Math.PI, e: Math.E }));

const OPERATIONS: Record<Operator | keyof typeof FUNCTIONS, (...operands: number[]) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '^': maths.pow,
  neg: (a) => -a,
  '<': (a, b) => Number(a < b),
  '<=': (a, b) => Number(a <= b),
  '>': (a, b) => Number(a > b),
  '>=': (a, b) => Number(a >= b),
  '==': (a, b) => Number(a === b),
  '!=': (a, b) => Number(a !== b),
  sqrt: Math.sqrt,
  log: maths.log,
  log2: maths.log2,
  log10: maths.log10,
  exp: maths.exp,
  abs: Math.abs,
  floor: Math.floor,
  ceil: Math.ceil,
  round: Math.round,
  pow: maths.pow,
  min: Math.min,
  max: Math.max,
  if: (condition, a, b) => (Number.isNaN(condition) ? condition : condition !== 0 ? a : b),
};

export interface Evaluator {
  /** The known names that the formula uses. */
  names: Set<string>;
  evaluate(lookUp: (name: string) => number): number;
}

/** Parses and checks a formula over the `known` names once, to be evaluated many times. */
export function evaluator(text: string, known: readonly string[]): Evaluator {
  const names = new Set<string>();

  function build(node: Formula): Evaluator['evaluate'] {
    if (node.kind === 'number') return () => node.value;
    const unknown = (what: string, candidates: readonly string[]) =>
      formulaError(text, node.at, `unknown ${what} "${node.name}" (${suggest(node.name, candidates)})`);
    if (node.kind === 'call') {
      if (!Object.hasOwn(OPERATIONS, node.name)) throw unknown('function', Object.keys(FUNCTIONS));
      const operation = OPERATIONS[node.name as keyof typeof OPERATIONS];
      const operands = node.operands.map(build);
      return (lookUp) => operation(...operands.map((operand) => operand(lookUp)));
    }
    if (known.includes(node.name)) {
      names.add(node.name);
      return (lookUp) => lookUp(node.name);
    }
    const constant = CONSTANTS.get(node.name);
    if (constant === undefined) throw unknown('name', known);
    return () => constant;
  }

  return { evaluate: build(parseFormula(text)), names };
}
