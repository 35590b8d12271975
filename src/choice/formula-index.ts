import { CONSTANTS } from '../formula/evaluate.ts';
import { formulaError, parseFormula } from '../formula/parse.ts';
import type { Formula } from '../formula/syntax.ts';
import { OPERATIONS } from '../formula/trace.ts';
import { type Trend, trendOf } from '../formula/trend.ts';
import { raisedShape } from '../kernel/gamma.ts';
import { betaDraw, exp, logGammaDraw, logPositive, type Real, real, type Stream, select } from '../kernel/index.ts';
import { SettingError } from '../messages/errors.ts';
import { suggest } from '../messages/suggest.ts';
import type { Arm, ArmStatistics } from '../model/arm-statistics.ts';

/** The least value of each statistic of an arm that has learnt a reward. */
const OF_ARM: Record<string, number> = {
  mean: Number.NEGATIVE_INFINITY,
  sum: Number.NEGATIVE_INFINITY,
  variance: 0,
  n: 1,
};
/** The operands that each random draw takes. */
const DRAWS: Record<string, number> = { uniform: 0, normal: 0, exponential: 0, gamma: 1, beta: 2 };
export const RESERVED = [...Object.keys(OF_ARM), 't', 'K', 'T'];

type Call = Extract<Formula, { kind: 'call' }>;

const nodesOf = (formula: Formula): Formula[] => [
  formula,
  ...(formula.kind === 'call' ? formula.operands.flatMap(nodesOf) : []),
];
const isDraw = (node: Formula): boolean => node.kind === 'call' && Object.hasOwn(DRAWS, node.name);
const mentions = (formula: Formula, ...names: string[]): boolean =>
  nodesOf(formula).some((node) => node.kind === 'name' && names.includes(node.name));
const ofArm = (formula: Formula): boolean => mentions(formula, ...Object.keys(OF_ARM));
export const isRandom = (formula: Formula): boolean => nodesOf(formula).some(isDraw);
const ofRound = (formula: Formula): boolean => mentions(formula, 't') || isRandom(formula);

/** Parses an index formula, and checks its names. */
export function parseIndex(text: string, parameters: string[]): Formula {
  try {
    const formula = parseFormula(text);
    const [names, calls] = [
      [...RESERVED, ...parameters, ...CONSTANTS.keys()],
      Object.keys({ ...OPERATIONS, ...DRAWS }),
    ];
    for (const node of nodesOf(formula)) {
      if (node.kind === 'number') continue;
      const [what, known] = node.kind === 'name' ? ['name', names] : ['function', calls];
      if (!known.includes(node.name)) {
        const words = known.filter((word) => /^\p{L}/u.test(word) && word !== 'neg');
        throw formulaError(text, node.at, `unknown ${what} "${node.name}" (${suggest(node.name, words)})`);
      }
      if (node.kind === 'call' && isDraw(node) && node.operands.length !== DRAWS[node.name]) {
        throw formulaError(
          text,
          node.at,
          `${node.name} takes ${DRAWS[node.name]} operands, not ${node.operands.length},`,
        );
      }
    }
    return formula;
  } catch (error) {
    throw new SettingError('policy.formula', (error as Error).message);
  }
}

/** How the index behaves while its arm learns nothing, given the values of the parameters. */
export function indexTrend(formula: Formula, values: Record<string, number>, restarts: boolean): Trend {
  if (isRandom(formula)) return { low: Number.NEGATIVE_INFINITY, course: 'unknown' };
  return trendOf(formula, (name) => {
    if (name === 't') return { low: 1, course: 'rising' };
    if (name === 'T' && restarts) return { low: 1, course: 'flat' };
    if (Object.hasOwn(OF_ARM, name)) return { low: OF_ARM[name], course: 'flat' };
    return { low: values[name], course: 'constant' };
  });
}

const ONE: Formula = { kind: 'number', value: 1, at: 0 };
const call = (name: string, ...operands: Formula[]): Formula =>
  operands.every((operand) => operand === ONE) ? ONE : { kind: 'call', name, operands, at: 0 };
const isOfCountsAlone = (formula: Formula): boolean =>
  nodesOf(formula).every((node) =>
    node.kind === 'number' ? node.value > 0 : ['n', 'variance', '*', '/', '+', 'sqrt'].includes(node.name),
  );

/** The formula as a factor of the round times a factor of the arm, where it is such a product. */
function separate(formula: Formula): [round: Formula, arm: Formula] | undefined {
  if (!ofArm(formula)) return [formula, ONE];
  if (!ofRound(formula)) return [ONE, formula];
  const { name, operands } = formula as Call;
  if (!['*', '/', 'sqrt'].includes(name)) return undefined;
  const parts = operands.map(separate);
  if (!parts.every((part) => part !== undefined)) return undefined;
  // The root of a product is the product of roots only if a factor cannot be negative.
  if (name === 'sqrt' && !isOfCountsAlone(parts[0][1])) return undefined;
  return [call(name, ...parts.map(([round]) => round)), call(name, ...parts.map(([, arm]) => arm))];
}

/** A sum of such products, which once staged leaves little to compute for each arm in each round. */
export const isCheap = (formula: Formula): boolean =>
  separate(formula) !== undefined ||
  (formula.kind === 'call' && ['+', '-'].includes(formula.name) && formula.operands.every(isCheap));

type Index = (arm: Arm, t: Real) => Real;

interface Scope {
  statistics: ArmStatistics;
  random: Stream;
  /** Any name that is neither t nor a statistic. */
  constant(name: string): Real;
  /** The value meets a step, which would make much of the rounding that regrouping brings. */
  asWritten?: boolean;
}

const STEPS = ['floor', 'ceil', 'round', 'if', '<', '<=', '>', '>=', '==', '!='];

function traceDraw({ name, operands }: Call, scope: Scope): Index {
  const { random, statistics } = scope;
  const [a, b] = operands.map((operand) => traceIndex(operand, scope));
  if (name === 'uniform' || name === 'normal') return () => random[name]();
  if (name === 'exponential') return () => logPositive(random.uniform()).neg();
  if (name === 'gamma') return (arm, t) => select(a(arm, t).gt(0), exp(logGammaDraw(random, a(arm, t))), Number.NaN);
  if (operands.some(ofRound)) return (arm, t) => betaDraw(random, a(arm, t), b(arm, t));
  const kept = [a, b].map((shape) =>
    (['d', 'c'] as const).map((key) => statistics.cached((arm) => raisedShape(shape(arm, real(0)))[key])),
  );
  return (arm, t) =>
    betaDraw(
      random,
      a(arm, t),
      b(arm, t),
      kept.map(([d, c]) => ({ d: d(arm), c: c(arm) })),
    );
}

function traceDirectly(formula: Formula, scope: Scope, traceOperand: (operand: Formula, scope: Scope) => Index): Index {
  if (formula.kind === 'number') return () => real(formula.value);
  const { name } = formula;
  if (formula.kind === 'name') {
    if (Object.hasOwn(OF_ARM, name)) return (arm) => arm[name as 'n'];
    return (_, t) => (name === 't' ? t : scope.constant(name));
  }
  if (isDraw(formula)) return traceDraw(formula, scope);
  const inner = STEPS.includes(name) ? { ...scope, asWritten: true } : scope;
  const operands = formula.operands.map((operand) => traceOperand(operand, inner));
  return (arm, t) => OPERATIONS[name as '+'](...operands.map((operand) => operand(arm, t)));
}

/** Computes each part no more often than it changes: by the count from a table, by the arm when it learns, by the round. */
export function traceIndex(formula: Formula, scope: Scope): Index {
  const { statistics } = scope;
  if (formula.kind !== 'call' || !ofArm(formula)) return traceDirectly(formula, scope, traceIndex);
  if (ofRound(formula)) {
    const factors = isDraw(formula) || scope.asWritten ? undefined : separate(formula);
    return traceDirectly(factors ? call('*', ...factors) : formula, scope, traceIndex);
  }
  if (mentions(formula, 'mean', 'sum', 'variance')) {
    const term = traceDirectly(formula, scope, traceIndex);
    return statistics.cached((arm) => term(arm, real(0)));
  }
  const whole = (part: Formula): Index => traceDirectly(part, scope, whole);
  return statistics.ofCount((n) => whole(formula)({ n } as Arm, real(0)));
}
