import { ensure, UNROLLED_UP_TO } from './control.ts';
import { type Int, int, loop, type Operand, type Real, scratchArray, variable } from './index.ts';
import { isConstant, type Node } from './node.ts';
import { tracer } from './trace.ts';

/** A vector, as the way to get each element. */
export type Vector = (j: Int) => Real;

/** The same as `each`, for the elements of a vector: its count may be the index of an outer `across`. */
export function across(count: Operand<'int'>, body: (j: Int) => void): void {
  const { node } = int(count);
  const length = isConstant(node) ? (node.detail as number) : Number.POSITIVE_INFINITY;
  if (length > UNROLLED_UP_TO) loop(count, body);
  else for (let j = 0; j < length; j++) body(int(j));
}

/**
 * A scheduling barrier: an unread store makes V8 compute the value here. Otherwise it does all the loads of a long sum
 * before any arithmetic, and runs out of registers.
 */
function barrier(value: Real): Real {
  scratchArray(1).exposed().set(0, value);
  return value;
}

/** `start` plus the sum of the first `count` products. */
export function dot(count: Operand<'int'>, a: Vector, b: Vector, start: Operand<'real'> = 0): Real {
  const sum = variable(start);
  let terms = 0;
  across(count, (j) => {
    sum.add(a(j).mul(b(j)));
    if (++terms % 2 === 0) barrier(sum.get());
  });
  return sum.get();
}

/** The sum of the first `count` terms, each of which may be long to compute. */
export function sumOf(count: number, term: Vector): Real {
  const sum = variable(0);
  across(count, (j) => {
    const value = term(j);
    sum.set(barrier(sum.get().add(value)));
  });
  return sum.get();
}

const placesOfOnes = new WeakMap<Node, Int>();

/** The vector that is 1 at this place and 0 elsewhere. */
export const oneHot =
  (place: Int): Vector =>
  (j) => {
    const element = place.eq(j).real();
    placesOfOnes.set(element.node, place);
    return element;
  };

/** The place of the 1 in a one-hot vector. Unless it comes straight from `oneHot`, that takes a search. */
export function placeOfOne(count: number, x: Vector): Int {
  const known = placesOfOnes.get(x(int(0)).node);
  if (known) return known;
  if (tracer().checked) {
    const [sum, faults] = [sumOf(count, x), sumOf(count, (j) => x(j).ne(0).and(x(j).ne(1)).real())];
    ensure(sum.eq(1).and(faults.eq(0)), 'a vector that is said to be one-hot must have one 1, and 0 elsewhere');
  }
  return sumOf(count, (j) => x(j).mul(j.real())).int();
}
