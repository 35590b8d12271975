import { type Int, type Real, real, type SharedArray } from '../kernel/index.ts';
import { ANYTHING, around, type Interval } from '../kernel/interval.ts';
import { constantArray } from '../kernel/memory.ts';
import type { Slot } from '../kernel/node.ts';

/**
 * How a kernel learns about a cell. It is traced once and reused for every cell whose `fixed` values are the same,
 * so these functions must depend on nothing but their argument.
 */
export interface Inputs<Cell> {
  /** A value that shapes the code, such as a length. Each new one compiles a new kernel. */
  fixed<Value>(read: (cell: Cell) => Value): Value;
  /** The same, found from the least and greatest values that inputs and tables take in the cell. */
  fixedBy<Value>(derive: (rangeOf: (input: Real) => Interval) => Value): Value;
  /** A number that is data at run time, so that it can be swept at no cost. */
  input(read: (cell: Cell) => number): Real;
  /** The same for a list of at most `length` numbers. */
  table(length: number, read: (cell: Cell) => ArrayLike<number>): SharedArray;
  /** The cell that is running, for use inside `callHost`. */
  running(): Cell;
}

/** Numbers become run-time data. Anything else stays as it is, and is `fixed` once read. */
export type Traced<Values> = {
  readonly [Key in keyof Values]: Values[Key] extends infer Value ? (Value extends number ? Real : Value) : never;
};

function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  const [first, second] = [a, b].map((whole) =>
    Symbol.iterator in whole ? [...(whole as unknown[])] : Object.entries(whole),
  );
  return first.length === second.length && first.every((part, i) => isSame(part, second[i]));
}

/**
 * Records what tracing reads from a cell, to tell which other cells fit the kernel and to load them into it.
 * `epochsOf` gives all that will be loaded for one cell.
 */
export function recordInputs<Cell>(traced: Cell, epochsOf: (cell: Cell) => Cell[]) {
  const guards: ((cell: Cell) => boolean)[] = [];
  const readers = new Map<Slot, (cell: Cell) => ArrayLike<number>>();
  let running = traced;
  const table: Inputs<Cell>['table'] = (length, read) => {
    const array = constantArray(length).exposed();
    readers.set(array.slot, read);
    return array;
  };
  function rangeIn(epochs: Cell[], { node }: Real): Interval {
    const read = readers.get(node.slot as Slot);
    if (!read) return ANYTHING;
    let [low, high] = [Infinity, -Infinity];
    for (const epoch of epochs) {
      for (const value of read(epoch) as number[]) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
    return around(low, high);
  }
  const rangesIn = (cell: Cell) => (input: Real) => rangeIn(epochsOf(cell), input);
  const inputs: Inputs<Cell> & { rangesIn: typeof rangesIn } = {
    rangesIn,
    fixed(read) {
      const value = read(traced);
      guards.push((cell) => isSame(read(cell), value));
      return value;
    },
    fixedBy: (derive) => inputs.fixed((cell) => derive(rangesIn(cell))),
    input: (read) => table(1, (cell) => [read(cell)]).steady(),
    table,
    running: () => running,
  };
  return {
    inputs,
    /** Guards run in the order they were traced, so each may rely on those before it. */
    fits: (cell: Cell) => guards.every((guard) => guard(cell)),
    load(cell: Cell) {
      running = cell;
      for (const [slot, read] of readers) slot.data?.set(read(cell));
    },
  };
}

/** The same inputs, seen through a part of the cell. */
export function narrowInputs<Whole, Part>(inputs: Inputs<Whole>, part: (whole: Whole) => Part): Inputs<Part> {
  return {
    fixed: (read) => inputs.fixed((whole) => read(part(whole))),
    fixedBy: inputs.fixedBy,
    input: (read) => inputs.input((whole) => read(part(whole))),
    table: (length, read) => inputs.table(length, (whole) => read(part(whole))),
    running: () => part(inputs.running()),
  };
}

export function traceParameters<Values extends object>(inputs: Inputs<{ parameters: Values }>): Traced<Values> {
  const traced = new Map<PropertyKey, unknown>();
  const trace = (key: keyof Values) =>
    inputs.fixed(({ parameters }) => typeof parameters[key]) === 'number'
      ? inputs.input(({ parameters }) => parameters[key] as number)
      : inputs.fixed(({ parameters }) => parameters[key]);
  return new Proxy({} as Traced<Values>, {
    get(_, key) {
      if (!traced.has(key)) traced.set(key, trace(key as keyof Values));
      return traced.get(key);
    },
  });
}

/** A number for each arm, which costs no lookup when all are the same. */
export function perArm<Cell>(
  { arms, fixed, input, table }: Inputs<Cell> & { arms: number },
  read: (cell: Cell) => readonly number[],
): (arm: Int) => Real {
  if (fixed((cell) => read(cell).every((value, _, [first]) => value === first))) {
    // Multiplying by a known 1 costs nothing.
    const common = fixed((cell) => read(cell)[0] === 1) ? real(1) : input((cell) => read(cell)[0]);
    return () => common;
  }
  const values = table(arms, read);
  return (arm) => values.get(arm);
}
