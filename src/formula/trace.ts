import {
  abs,
  type Bool,
  betaDraw,
  ceil,
  exp,
  floor,
  log,
  logGammaDraw,
  logPositive,
  max,
  min,
  pow,
  type Real,
  real,
  type Stream,
  select,
  sqrt,
} from '../kernel/index.ts';
import { rising } from '../kernel/interval.ts';
import { EXTREMES, POWER } from '../kernel/math.ts';
import { primitive } from '../kernel/symbolic.ts';
import { knownValue } from '../kernel/value.ts';
import * as maths from '../maths/elementary.ts';
import { suggest } from '../messages/suggest.ts';
import { formulaError, parseFormula } from './parse.ts';
import type { Formula, FUNCTIONS, Operator } from './syntax.ts';

type Operation = (...operands: Real[]) => Real;

const test = (holds: (a: Real, b: Real) => Bool) => (a: Real, b: Real) => holds(a, b).real();

/** Unlike the kernel's own, these pass on a NaN from any operand. */
function extreme(name: 'min' | 'max'): Operation {
  const pick = { min, max }[name];
  const ofTwo = primitive(EXTREMES[name], (a: Real, b: Real) => select(b.eq(b), pick(a, b), b));
  const isNumber = (x: Real) => knownValue(x) !== undefined;
  return (...operands) =>
    operands.reduce((a, b) => (isNumber(a) ? pick(b, a) : isNumber(b) ? pick(a, b) : ofTwo(a, b)));
}

const round = (a: Real) => floor(a.add(0.5));

/** Takes a value within its own error of a whole number to be that number, so that floor(log10(1000)) is 3. */
const snapped = (a: Real) => select(abs(a.sub(round(a))).lt(abs(a).mul(1e-14)), round(a), a);

const snappedPower = primitive(POWER, (base: Real, exponent: Real) =>
  snapped(pow(base, knownValue(exponent) ?? exponent)),
);

function power(base: Real, exponent: Real): Real {
  const given = knownValue(exponent);
  return given === 0.5 || given === 2 ? pow(base, given) : snappedPower(base, exponent);
}

/** What each operator and function of a formula does in a kernel. */
const OPERATIONS: Record<Operator | keyof typeof FUNCTIONS, Operation> = {
  '+': (a, b) => a.add(b),
  '-': (a, b) => a.sub(b),
  '*': (a, b) => a.mul(b),
  '/': (a, b) => a.div(b),
  '^': power,
  neg: (a) => a.neg(),
  '<': test((a, b) => a.lt(b)),
  '<=': test((a, b) => a.le(b)),
  '>': test((a, b) => a.gt(b)),
  '>=': test((a, b) => a.ge(b)),
  '==': test((a, b) => a.eq(b)),
  '!=': test((a, b) => a.ne(b)),
  sqrt,
  log,
  log2: primitive(rising(maths.log2, 0), (a: Real) => snapped(log(a).div(Math.LN2))),
  log10: primitive(rising(maths.log10, 0), (a: Real) => snapped(log(a).div(Math.LN10))),
  exp,
  abs,
  floor,
  ceil,
  round,
  pow: power,
  min: extreme('min'),
  max: extreme('max'),
  if: (condition, a, b) => select(condition.eq(condition), select(condition.ne(0), a, b), condition),
};

/** Each takes a stream, and then its operands. */
const DRAWS: Record<string, (random: Stream, ...operands: Real[]) => Real> = {
  uniform: (random) => random.uniform(),
  normal: (random) => random.normal(),
  exponential: (random) => logPositive(random.uniform()).neg(),
  gamma: (random, shape) => select(shape.gt(0), exp(logGammaDraw(random, shape)), Number.NaN),
  beta: (random, a, b) => betaDraw(random, a, b),
};

const CALLS = Object.keys({ ...OPERATIONS, ...DRAWS });

/** Each of these calls is long in a kernel, and the time to compile one grows with their sum. */
const WEIGHTS = new Map(
  Object.entries({ log: 1, log2: 1, log10: 1, exp: 1, pow: 1, '^': 1, exponential: 1, gamma: 4, beta: 8 }),
);
const MOST_COSTLY = 128;

function weightOf({ name, operands: [, exponent] }: Extract<Formula, { kind: 'call' }>): number {
  const isSquare = name !== 'beta' && exponent?.kind === 'number' && exponent.value === 2;
  return isSquare ? 0 : (WEIGHTS.get(name) ?? 0);
}

/** Parses a formula for a kernel, where it may also draw, and checks that it uses only these names. */
export function checkTraceable(text: string, names: readonly string[]): Formula {
  let weight = 0;
  function check(node: Formula): Formula {
    if (node.kind === 'number') return node;
    const [what, known] = node.kind === 'name' ? ['name', names] : ['function', CALLS];
    if (!known.includes(node.name)) {
      const words = known.filter((word) => /^\p{L}/u.test(word) && word !== 'neg');
      throw formulaError(text, node.at, `unknown ${what} "${node.name}" (${suggest(node.name, words)})`);
    }
    if (node.kind === 'name') return node;
    const wanted = Object.hasOwn(DRAWS, node.name) ? DRAWS[node.name].length - 1 : node.operands.length;
    if (node.operands.length !== wanted) {
      throw formulaError(text, node.at, `${node.name} takes ${wanted} operands, not ${node.operands.length},`);
    }
    weight += weightOf(node);
    if (weight > MOST_COSTLY) {
      const limit = `${MOST_COSTLY} logarithms, exponentials and powers, with a gamma draw counting as 4 and a beta draw as 8`;
      throw formulaError(text, node.at, `an index may have at most ${limit}, and passes that`);
    }
    node.operands.forEach(check);
    return node;
  }
  return check(parseFormula(text));
}

export function traceFormula(formula: Formula, lookUp: (name: string) => Real, random: Stream): Real {
  if (formula.kind !== 'call') return formula.kind === 'number' ? real(formula.value) : lookUp(formula.name);
  const { name } = formula;
  const operands = formula.operands.map((operand) => traceFormula(operand, lookUp, random));
  return Object.hasOwn(DRAWS, name) ? DRAWS[name](random, ...operands) : OPERATIONS[name as Operator](...operands);
}
