import { isConstant, type Node, type Type } from './node.ts';
import type { Arithmetic, Comparison } from './operations.ts';
import { constantNode, derive, spread } from './trace.ts';

export type Real = Value<'real'>;
export type Single = Value<'single'>;
export type Int = Value<'int'>;
export type Bool = Value<'bool'>;
export type Numeric = Exclude<Type, 'bool'>;

/** A value, or a constant of its type. */
export type Operand<T extends Type> = Value<T> | (T extends 'bool' ? boolean : number);

const INT_FOLDS: Partial<Record<Arithmetic, (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
};
const NEUTRAL: Partial<Record<Arithmetic, number>> = { add: 0, sub: 0, mul: 1, div: 1 };

export function nodeOf<T extends Type>(type: T, operand: Operand<T>): Node {
  if (operand instanceof Value) {
    if (operand.type === type) return operand.node;
    throw new Error(`expected ${type} but got ${operand.type}: convert it with .real() or .int()`);
  }
  if (typeof operand !== (type === 'bool' ? 'boolean' : 'number')) {
    throw new Error(`expected ${type} but got ${String(operand)}`);
  }
  return constantNode(type, type === 'int' ? Number(operand) | 0 : Number(operand));
}

/** A varying bool laid out like a real, or like an int. */
export function asMask(node: Node, wide: boolean): Node {
  const mask = spread(node);
  if (Boolean(mask.wide) === wide) return mask;
  if (mask.op === (wide ? 'narrow' : 'widen')) return mask.operands[0];
  return derive(wide ? 'widen' : 'narrow', 'bool', [mask], { wide });
}

/** An operation on each lane. */
export function lanewise<T extends Type>(op: Arithmetic, type: T, nodes: Node[], detail?: number): Value<T> {
  if (!nodes.some((node) => node.varying)) return new Value(derive(op, type, nodes, { detail }));
  const wide = type === 'bool' && nodes.every((node) => node.wide || node.type === 'real');
  const operands = nodes.map((node) => (node.type === 'bool' ? asMask(node, wide) : spread(node)));
  return new Value(derive(op, type, operands, { detail, wide }));
}

/** A number or truth value of one replicate. Methods build an expression; nothing is computed until the kernel runs. */
export class Value<T extends Type> {
  readonly node: Node;

  constructor(node: Node) {
    this.node = node;
  }

  get type(): T {
    return this.node.type as T;
  }

  /** Stops `a + b` and `a < b`, which would silently give nonsense. */
  valueOf(): never {
    throw new Error('operators do not work on vector values: use methods, such as a.add(b) and a.lt(b)');
  }

  private binary(op: Arithmetic, other: Operand<T>): Value<T> {
    const [a, b] = [this.node, nodeOf(this.type, other)];
    if (isConstant(b) && b.detail === NEUTRAL[op]) return this;
    if (op === 'mul' && isConstant(a) && a.detail === 1) return new Value(b);
    const fold = this.type === 'int' && INT_FOLDS[op];
    if (fold && isConstant(a) && isConstant(b)) {
      return new Value(constantNode('int', fold(a.detail as number, b.detail as number) | 0));
    }
    return lanewise(op, this.type, [a, b]);
  }

  private compare(op: Comparison, other: Operand<T>, swap = false): Bool {
    const nodes = [this.node, nodeOf(this.type, other)];
    return lanewise(op, 'bool', swap ? nodes.reverse() : nodes);
  }

  add(other: Operand<T>): Value<T> {
    return this.binary('add', other);
  }
  sub(other: Operand<T>): Value<T> {
    return this.binary('sub', other);
  }
  mul(other: Operand<T>): Value<T> {
    return this.binary('mul', other);
  }
  /** Ints must not be negative, and are rounded down. */
  div(other: Operand<T>): Value<T> {
    const divisor = new Value<T>(nodeOf(this.type, other));
    if (this.type === 'int' && (this.node.varying || divisor.node.varying)) {
      // There is no vector instruction for it, and reals hold every quotient exactly enough.
      return lanewise('floor', 'real', [this.real().div(divisor.real()).node]).int() as Value<T>;
    }
    return this.binary('div', other);
  }
  /** The remainder of ints that `div` takes. */
  mod(this: Int, other: Operand<'int'>): Int {
    const varies = this.node.varying || int(other).node.varying;
    return varies ? this.sub(this.div(other).mul(other)) : this.binary('mod', other);
  }
  neg(): Value<T> {
    return this.type === 'int' ? lanewise('sub', this.type, [constantNode('int', 0), this.node]) : this.unary('neg');
  }

  lt(other: Operand<T>): Bool {
    return this.compare('lt', other);
  }
  le(other: Operand<T>): Bool {
    return this.compare('le', other);
  }
  gt(other: Operand<T>): Bool {
    return this.compare('lt', other, true);
  }
  ge(other: Operand<T>): Bool {
    return this.compare('le', other, true);
  }
  eq(other: Operand<T>): Bool {
    return this.compare('eq', other);
  }
  ne(other: Operand<T>): Bool {
    return this.compare('ne', other);
  }

  /** Logic on bools, and on the bits of anything else. */
  and(other: Operand<T>): Value<T> {
    return this.binary('and', other);
  }
  or(other: Operand<T>): Value<T> {
    return this.binary('or', other);
  }
  xor(other: Operand<T>): Value<T> {
    return this.binary('xor', other);
  }
  not(this: Bool): Bool {
    return this.node.op === 'not' ? new Value(this.node.operands[0]) : this.unary('not');
  }
  shl(bits: number): Value<T> {
    return lanewise('shl', this.type, [this.node], bits);
  }
  /** Shifts zeros in. */
  shr(bits: number): Value<T> {
    return lanewise('shr', this.type, [this.node], bits);
  }

  private unary(op: Arithmetic): Value<T> {
    return lanewise(op, this.type, [this.node]);
  }

  private convert<To extends Numeric>(to: To): Value<To> {
    if (this.node.type === to) return new Value(this.node);
    if (isConstant(this.node) && to !== 'int') return new Value(constantNode(to, this.node.detail as number));
    if (this.type !== 'bool') return lanewise('convert', to, [this.node]);
    return select(this as Bool, constant(to, 1), constant(to, 0));
  }

  /** True becomes 1. */
  real(): Real {
    return this.convert('real');
  }
  single(): Single {
    return this.convert('single');
  }
  /** The nearest int. */
  int(): Int {
    if (this.type === 'int' || this.type === 'bool') return this.convert('int');
    // Adding 1.5 × 2^52 leaves the nearest integer in the low word, far quicker than a saturating conversion.
    return this.real()
      .add(1.5 * 2 ** 52)
      .convert('int');
  }
}

export const constant = <T extends Type>(type: T, value: number | boolean): Value<T> =>
  new Value(nodeOf(type, value as Operand<T>));

/** Makes a value of a number; a value passes through. */
export const real = (value: Operand<'real'>): Real => new Value(nodeOf('real', value));
export const single = (value: Operand<'single'>): Single => new Value(nodeOf('single', value));
export const int = (value: Operand<'int'>): Int => new Value(nodeOf('int', value));
export const bool = (value: Operand<'bool'>): Bool => new Value(nodeOf('bool', value));

/** The number that a value is known to be while it is traced, if any. */
export const knownValue = ({ node }: Real): number | undefined => (isConstant(node) ? node.detail : undefined);

/** The same 32 bits as another type. A true bool is all ones, also as a real. */
export function reinterpret<To extends Numeric>(to: To, value: Int | Single | Bool): Value<To> {
  const bits = value.type === 'bool' ? asMask(value.node, to === 'real') : spread(value.node);
  return new Value(derive('reinterpret', to, [bits]));
}

export const lowWord = (value: Real): Int => lanewise('convert', 'int', [value.node]);

/** The real that has these low and high 32 bits. */
export const joinWords = (low: Int, high: Int): Real =>
  new Value(derive('join', 'real', [spread(low.node), spread(high.node)]));

/** The type of the first value among operands; plain numbers alone are reals. */
export function typeAmong<T extends Type>(operands: Operand<T>[]): T {
  return (operands.find((operand) => operand instanceof Value)?.type ?? 'real') as T;
}

/** `a` where the condition holds, else `b`. Both are computed. */
export function select<T extends Type = 'real'>(condition: Bool, a: Operand<T>, b: Operand<T>): Value<T> {
  const type = typeAmong([a, b]);
  const choices = [nodeOf(type, a), nodeOf(type, b)];
  const test = nodeOf('bool', condition);
  const varying = test.varying || choices.some((node) => node.varying);
  const operands = choices.map((node) => (!varying ? node : type === 'bool' ? asMask(node, false) : spread(node)));
  if (!test.varying) return new Value(derive('pick', type, [...operands, test]));
  const mask = asMask(test, type === 'real');
  const [zeroA, zeroB] = choices.map((node) => isConstant(node) && Object.is(node.detail, 0));
  if (zeroB) return new Value(derive('and', type, [operands[0], mask]));
  if (zeroA) return new Value(derive('andnot', type, [operands[1], mask]));
  return new Value(derive('bitselect', type, [...operands, mask]));
}
