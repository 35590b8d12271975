import * as maths from '../maths/elementary.ts';
import type { Formula } from './syntax.ts';

/** What can be proved of a formula's value as time passes. */
export interface Trend {
  /** It is never below this. */
  low: number;
  /** `constant` also means that it is `low`. A `rising` value never falls, and no clamp holds it. */
  course: 'constant' | 'flat' | 'rising' | 'unknown';
}

const ORDER = ['constant', 'flat', 'rising', 'unknown'] as const;
const INCREASING: Record<string, (x: number) => number> = {
  sqrt: Math.sqrt,
  log: maths.log,
  log2: maths.log2,
  log10: maths.log10,
  exp: maths.exp,
};
const UNBOUNDED = Number.NEGATIVE_INFINITY;

const isStill = ({ course }: Trend): boolean => course === 'constant' || course === 'flat';

/** The lower bound, if the call never falls while its operands do not. */
function lowIfMonotone(name: string, [a, b]: Trend[]): number | undefined {
  if (Object.hasOwn(INCREASING, name)) return INCREASING[name](a.low);
  const known = b?.course === 'constant';
  if (name === '+') return a.low + b.low;
  if (name === '-' && isStill(b)) return known ? a.low - b.low : UNBOUNDED;
  if (name === '*' && a.low >= 0 && b.low >= 0) return a.low * b.low;
  if (name === '/' && isStill(b) && b.low >= 0 && a.low >= 0) return known ? a.low / b.low : 0;
  if ((name === '^' || name === 'pow') && known && b.low >= 0 && a.low >= 0) return maths.pow(a.low, b.low);
  return undefined;
}

/** The formula must draw no random numbers. */
export function trendOf(formula: Formula, trendOfName: (name: string) => Trend): Trend {
  if (formula.kind === 'number') return { low: formula.value, course: 'constant' };
  if (formula.kind === 'name') return trendOfName(formula.name);
  const operands = formula.operands.map((operand) => trendOf(operand, trendOfName));
  const course = ORDER[Math.max(...operands.map((operand) => ORDER.indexOf(operand.course)))];
  // It would overflow, and so tie arms that differ, at the later t where bounds are taken.
  if (formula.name === 'exp' && course === 'rising') return { low: 0, course: 'unknown' };
  const low = lowIfMonotone(formula.name, operands);
  if (low === undefined) return { low: UNBOUNDED, course: operands.every(isStill) ? 'flat' : 'unknown' };
  return { low: Number.isNaN(low) ? UNBOUNDED : low, course };
}
