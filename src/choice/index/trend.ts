/** Proves how an index moves with t while its arm learns nothing, by interval arithmetic and the chain rule. */
import { ANYTHING, around, atCorners, type Interval, rising, signOf } from '../../kernel/interval.ts';
import { EXTREMES } from '../../kernel/math.ts';
import type { Node } from '../../kernel/node.ts';
import type { Operation, Traits } from '../../kernel/operations.ts';
import { ARM, nodesOf, T } from './expression.ts';

export interface Trend extends Interval {
  /** 0 if it stands still, 1 if it never falls, -1 if it never rises, and else NaN. */
  direction: number;
  /** It can meet a limit on its way, where arms that differ now become equal. */
  clamped: boolean;
}

const UNKNOWN = Number.NaN;
const hasZero = ({ low, high }: Interval) => low <= 0 && high >= 0;

const TRAITS: Partial<Record<Operation, Traits>> = {
  add: { bounds: atCorners((a, b) => a + b), slopes: () => [1, 1] },
  sub: { bounds: atCorners((a, b) => a - b), slopes: () => [1, -1] },
  mul: { bounds: atCorners((a, b) => (a && b ? a * b : 0)), slopes: (a, b) => [signOf(b), signOf(a)] },
  div: {
    bounds: (a, b) => (hasZero(b) ? ANYTHING : atCorners((x, y) => x / y)(a, b)),
    slopes: (a, b) => (hasZero(b) ? [UNKNOWN, UNKNOWN] : [signOf(b), -signOf(a)]),
  },
  neg: { bounds: ({ low, high }) => around(-low, -high), slopes: () => [-1] },
  sqrt: rising(Math.sqrt, 0),
  ...EXTREMES,
  pick: { bounds: (a, b) => around(a.low, a.high, b.low, b.high), slopes: () => [1, 1, UNKNOWN] },
};

/** `fewest` is the least n of an arm, and `rangeOf` bounds the parameters. */
export function trendOf(root: Node, fewest: number, rangeOf: (input: Node) => Interval = () => ANYTHING): Trend {
  const still = (interval: Interval): Trend => ({ ...interval, direction: 0, clamped: false });
  const [nan, large] = [fewest === 0, 1e150];
  const trends = new Map<Node, Trend>([
    [T.node, { low: fewest, high: 1e10, direction: 1, clamped: false }],
    // A count of 0 divides as the least positive number does, but for 0 / 0.
    [ARM.n.node, still({ low: fewest || Number.MIN_VALUE, high: 1e10, nan })],
    [ARM.inverseRootN.node, still({ low: 1e-5, high: 1 / fewest })],
    ...[ARM.sum, ARM.mean].map(({ node }) => [node, still({ low: -large, high: large, nan })] as const),
    ...[ARM.squares, ARM.variance].map(({ node }) => [node, still({ low: 0, high: large * large, nan })] as const),
  ]);

  function derive(node: Node): Trend {
    if (node.op === 'constant') return still(around(node.detail as number));
    const operands = node.operands.map((operand) => trends.get(operand) as Trend);
    const traits = node.type === 'real' ? (node.primitive ?? TRAITS[node.op]) : undefined;
    const bounds = node.op === 'load' ? rangeOf(node) : (traits?.bounds?.(...operands) ?? ANYTHING);
    const slopes = traits?.slopes?.(...operands);
    let direction = traits?.draws ? UNKNOWN : 0;
    for (const [i, operand] of operands.entries()) {
      const push = operand.direction === 0 ? 0 : operand.direction * (slopes?.[i] ?? UNKNOWN);
      if (push !== 0) direction = direction === 0 || direction === push ? push : UNKNOWN;
    }
    // An operand that is no real, such as a condition or an arm's number, passes on no NaN.
    const passesNaN = operands.some((operand, i) => operand.nan && node.operands[i].type === 'real');
    const clamped = traits?.clamps === direction || operands.some((operand) => operand.clamped);
    return { low: bounds.low, high: bounds.high, nan: bounds.nan || passesNaN, direction, clamped };
  }

  for (const node of nodesOf(root)) if (!trends.has(node)) trends.set(node, derive(node));
  return trends.get(root) as Trend;
}
