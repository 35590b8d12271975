/**
 * Symbolic expressions: a function is run once on symbols in place of values, so that what it computes can be read.
 * They are made of the same nodes as a kernel, but belong to no step, and `rebuild` turns them into real ones.
 */
import { load } from './access.ts';
import type { Node, Slot, Type } from './node.ts';
import type { Arithmetic, Primitive, Traits } from './operations.ts';
import { createNode, OutsideStep, tracer } from './trace.ts';
import { type Bool, type Int, lanewise, type Real, select, Value } from './value.ts';

export const symbol = <T extends Type>(type: T): Value<T> => new Value(createNode('symbol', type, []));

/** The expression that `build` makes, unless it also reads or writes state, branches or loops. */
export function symbolically<T extends Type>(build: () => Value<T>): Value<T> | undefined {
  const state = tracer();
  const outer = state.symbolic;
  state.symbolic = true;
  try {
    return build();
  } catch (error) {
    if (error instanceof OutsideStep) return undefined;
    throw error;
  } finally {
    state.symbolic = outer;
  }
}

/** Makes a function one node of symbolic expressions, known by its traits. It must read no state but a stream's. */
export function primitive<Operands extends (Real | Int)[]>(traits: Traits, apply: (...operands: Operands) => Real) {
  const made = (...operands: Operands): Real => {
    if (!tracer().symbolic) return apply(...operands);
    const nodes = operands.map(({ node }) => node);
    return new Value(createNode('call', 'real', nodes, { primitive: called }));
  };
  const called = { ...traits, apply: made } as unknown as Primitive;
  return made;
}

/** The same operation on other operands. */
export function rebuild(node: Node, operands: Value<Type>[]): Value<Type> {
  const [a, b, c] = operands;
  if (node.primitive) return node.primitive.apply(...(operands as Value<never>[]));
  if (operands.length === 0) return new Value(node);
  if (node.op === 'load') return load(node.slot as Slot, a as Int);
  if (node.op === 'pick') return select(c as Bool, a, b);
  const nodes = operands.map((operand) => operand.node);
  return lanewise(node.op as Arithmetic, node.type, nodes, node.detail);
}
