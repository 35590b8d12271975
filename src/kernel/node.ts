import type { Operation, Primitive } from './operations.ts';

/** Lanes in a group: one vector of ints or singles, or two of reals. */
export const GROUP = 4;

/** The most replicates in a tile. */
export const MAX_LANES = 256;

/** An index's constant term moves into the offset if below this. Lanes start far enough in that addresses stay positive. */
export const MOST_FOLDED = 128;

/** `real` is float64, `single` float32, `int` a 32-bit word. */
export type Type = 'real' | 'single' | 'int' | 'bool';

export type TypedArray = Float64Array | Float32Array | Int32Array;

/** A place for values: an array for each lane, or one that all lanes share. */
export interface Slot {
  type: Type;
  length: number;
  /** A `variable` lives in registers unless several passes use it; a `register` always does. */
  kind: 'lane' | 'variable' | 'register' | 'scratch' | 'shared';
  /** Plain TypeScript reads or writes it, so it is kept even if the kernel never reads it. */
  exposed?: boolean;
  /** It is filled before a cell runs, and then only read. */
  constant?: boolean;
  /** What a shared slot holds before the kernel first runs. */
  contents?: ArrayLike<number>;
  stores: Node[];
  passes: Set<Pass | undefined>;
  /** Set once compiled: lane l's element i is `data[(l >> 2) * stride + (l & 3) + 4 * i]`, a shared one `data[i]`. */
  data?: TypedArray;
  stride: number;
}

/** One loop over the lanes of a tile: all of them, or those on a list. */
export interface Pass {
  /** The region that the loop stands in. */
  outside: Region;
  /** The address of the current group, when the pass covers all lanes. */
  group?: Node;
  /** Or else the list and its length in bytes, the place in it, and the address of each current lane's first real. */
  listed?: { list: Slot; bytes: Node; position: Node; lanes: Node };
  /** Where the current group, or else each current lane, keeps its reals and its words, less the slot's own offset. */
  bases: { real?: Node; word?: Node };
}

/** The statements of one function, branch or loop. */
export interface Region {
  parent?: Region;
  statements: Node[];
  /** The `if`, `loop` or `function` whose body this is. */
  owner: Node;
  pass?: Pass;
  /** Pure nodes already computed here, by their structure: common subexpressions are computed once. */
  computed: Map<string, Node>;
  open: boolean;
}

/** The one node of the intermediate form: a value, a store or a piece of control flow. */
export interface Node {
  id: number;
  op: Operation;
  type: Type;
  /** Whether lanes may differ. Uniform ints and bools are scalars. */
  varying: boolean;
  /** A varying bool that is laid out like a real. */
  wide?: boolean;
  operands: Node[];
  /** A constant's value, a shift, an element's index or the number of a message. */
  detail?: number;
  slot?: Slot;
  primitive?: Primitive;
  body?: Region;
  /** Where it runs. A uniform pure node has no region: each function places it as far out as it can go. */
  region?: Region;
  /** A store that a later one overwrites unread. */
  overwritten?: boolean;
}

export const bytesOf = (type: Type): number => (type === 'real' ? 8 : 4);

export const isConstant = (node: Node): boolean => node.op === 'constant';

export const createSlot = (kind: Slot['kind'], type: Type, length: number, more?: Partial<Slot>): Slot => ({
  kind,
  type,
  length,
  stores: [],
  passes: new Set(),
  stride: 0,
  ...more,
});
