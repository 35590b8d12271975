/** What traced code reads and writes, so that nobody has to promise it. */
import { defineFunction, loop } from './control.ts';
import { LaneArray } from './memory.ts';
import type { Slot, Type } from './node.ts';
import { canSplit, eachLane } from './passes.ts';
import { tracer } from './trace.ts';
import { constant, type Value } from './value.ts';

/** The state from outside that a body reads and writes. It is found by a dry run, so call this outside any step. */
export function effectsOf(body: () => unknown): { reads: Slot[]; writes: Slot[] } {
  const state = tracer();
  const { slots, functions } = state.program;
  const stores = slots.map((slot) => slot.stores.length);
  const loaded = new Set<Slot>();
  state.loaded = loaded;
  defineFunction('', () => eachLane(body));
  functions.delete('');
  state.loaded = undefined;
  const earlier = slots.slice(0, stores.length);
  const writes = earlier.filter((slot, i) => slot.stores.splice(stores[i]).length > 0);
  return { reads: earlier.filter((slot) => loaded.has(slot) && !slot.constant), writes };
}

/** Whether a body depends on nothing but its arguments and the cell's settings, and changes nothing. */
export function isPure(body: () => unknown): boolean {
  const { reads, writes } = effectsOf(body);
  return reads.length + writes.length === 0;
}

/**
 * Rematerialisation. The result takes the value in some step, and gives a getter that computes it again where it is
 * used, if what it reads cannot have changed since. So a value that few replicates need costs only those few.
 */
export function recomputable<Argument, T extends Type>(compute: (argument: Argument) => Value<T>, example: Argument) {
  const { reads, writes } = effectsOf(() => compute(example));
  const version = () => reads.reduce((sum, slot) => sum + slot.stores.length, 0);
  return (argument: Argument): (() => Value<T>) => {
    const [value, taken] = [compute(argument), version()];
    // In a loop, a store that is traced later may run earlier.
    return () => (writes.length === 0 && canSplit() && version() === taken ? compute(argument) : value);
  };
}

/** Runs `build`, and gives a step that puts all the lane arrays that it made back to zero. */
export function withReset<Result>(build: () => Result): [Result, reset: () => void] {
  const { slots } = tracer().program;
  const first = slots.length;
  const result = build();
  const arrays = slots.slice(first).flatMap((slot) => (slot.kind === 'lane' ? [new LaneArray<Type>(slot)] : []));
  const zeroOf = ({ type }: Slot) => constant(type, type === 'bool' ? false : 0);
  const reset = () => {
    for (const array of arrays) loop(array.length, (i) => array.set(i, zeroOf(array.slot)));
  };
  return [result, reset];
}
