import { createSlot, isConstant, type Node, type Pass, type Region, type Slot, type Type } from './node.ts';
import type { Operation } from './operations.ts';

/** A construct that is open around the statement being traced. */
export interface Scope {
  kind: 'function' | 'pass' | 'when' | 'loop';
  condition?: Node;
  /** The lanes that are active inside, unless all are. */
  mask?: Node;
}

export interface Program {
  functions: Map<string, Node>;
  slots: Slot[];
  /** What `callHost` runs, and what `ensure` says, by number. */
  callbacks: (() => void)[];
  messages: string[];
  /** Where the lanes in use end, and what failed in which lane. */
  lanesEnd: Slot;
  failure: Slot;
}

interface Tracer {
  program: Program;
  region?: Region;
  scopes: Scope[];
  /** Check every computed index, since the code comes from a user. */
  checked: boolean;
  /** A symbolic expression is being built. */
  symbolic?: boolean;
  /** In a dry run: the slots that have been read. */
  loaded?: Set<Slot>;
  uniforms: Map<string, Node>;
  /** Where the current function computes each uniform node, and the cells that carry them into passes. */
  placed: Map<Node, Region>;
  cells: Map<Node, Node>;
  spills: Map<Node, Slot>;
  /** Since the last branch: what each element is known to hold, and the store that put it there if still unread. */
  known: Map<Slot, Map<Node, { value: Node; store?: Node }>>;
}

let current: Tracer | undefined;
let nextId = 0;

export function tracer(): Tracer {
  if (!current) throw new Error('vector expressions can be built only while a kernel is traced');
  return current;
}

export class OutsideStep extends Error {}

/** Whether this is the top of a `trace` function, which is where arrays and kept terms are made. */
export const isSettingUp = (): boolean => !tracer().region && !tracer().symbolic;

export function currentRegion(): Region {
  const { region } = tracer();
  if (!region)
    throw new OutsideStep('state can be read and written only inside a step, such as start, choose or learn');
  return region;
}

export const createNode = (op: Operation, type: Type, operands: Node[], more?: Partial<Node>): Node => ({
  id: nextId++,
  op,
  type,
  operands,
  varying: operands.some((operand) => operand.varying),
  ...more,
});

export function addSlot(...details: Parameters<typeof createSlot>): Slot {
  const slot = createSlot(...details);
  tracer().program.slots.push(slot);
  return slot;
}

/** Records the functions that `build` defines. */
export function traceProgram(build: () => void, checked: boolean): Program {
  const lanesEnd = createSlot('shared', 'int', 1, { exposed: true });
  const failure = createSlot('shared', 'int', 8, { exposed: true });
  const program = { functions: new Map(), slots: [lanesEnd, failure], callbacks: [], messages: [], lanesEnd, failure };
  current = {
    program,
    scopes: [],
    checked,
    uniforms: new Map(),
    placed: new Map(),
    cells: new Map(),
    spills: new Map(),
    known: new Map(),
  };
  try {
    build();
    return program;
  } finally {
    current = undefined;
  }
}

export function openRegion(owner: Node, scope: Scope, pass?: Pass): void {
  const state = tracer();
  const parent = state.region;
  owner.body = { parent, owner, pass: pass ?? parent?.pass, statements: [], computed: new Map(), open: true };
  owner.region = parent;
  state.region = owner.body;
  state.scopes.push(scope);
  state.known.clear();
}

/** A construct joins its parent only now, so that whatever was hoisted out of it stands before it. */
export function closeRegion(): Scope {
  const state = tracer();
  const region = currentRegion();
  region.open = false;
  region.parent?.statements.push(region.owner);
  state.region = region.parent;
  state.known.clear();
  return state.scopes.pop() as Scope;
}

const depthOf = (region: Region): number => (region.parent ? depthOf(region.parent) + 1 : 0);
const rootOf = (region: Region): Region => (region.parent ? rootOf(region.parent) : region);

/** Computes a uniform node in the outermost region that has its operands, and returns that region. */
function placeUniform(node: Node): Region {
  const here = currentRegion();
  if (node.op === 'symbol' || node.op === 'call') throw new Error('a value was used outside the index that made it');
  if (node.region) return node.region.open ? node.region : here;
  const { placed } = tracer();
  const earlier = placed.get(node);
  if (earlier?.open) return earlier;
  let home = rootOf(here);
  for (const operand of node.operands) {
    const region = placeUniform(operand);
    if (depthOf(region) > depthOf(home)) home = region;
  }
  if (!isConstant(node)) home.statements.push(node);
  placed.set(node, home);
  return home;
}

/** A value of an earlier pass reaches this one through lane memory. */
function carryOver(node: Node, from: Region): Node {
  const { spills } = tracer();
  let slot = spills.get(node);
  if (!slot) {
    slot = addSlot('lane', node.wide ? 'real' : node.type, 1);
    spills.set(node, slot);
    const store = createNode('store', slot.type, [laneAddress(slot.type, from.pass), node], {
      slot,
      detail: 0,
      region: from,
    });
    slot.stores.push(store);
    from.statements.splice(from.statements.indexOf(node) + 1, 0, store);
  }
  return derive('load', node.type, [laneAddress(slot.type)], {
    slot,
    detail: 0,
    wide: node.wide,
    varying: true,
  });
}

/** The node as the current region can use it. */
export function reach(node: Node): Node {
  if (!node.varying) {
    placeUniform(node);
    return node;
  }
  const from = node.region as Region;
  if (from.pass && from.pass !== currentRegion().pass) return carryOver(node, from);
  if (!from.open) throw new Error('a value was used outside the branch or loop that made it: keep it in a variable');
  return node;
}

/** Appends a statement, or a value that depends on when it is read. */
export function emit(op: Operation, type: Type, operands: Node[], more?: Partial<Node>): Node {
  const region = currentRegion();
  const node = createNode(op, type, operands.map(reach), { region, ...more });
  region.statements.push(node);
  return node;
}

/** A pure value; equal ones are computed once. */
export function derive(op: Operation, type: Type, operands: Node[], more?: Partial<Node>): Node {
  const state = tracer();
  const slot = more?.slot ? state.program.slots.indexOf(more.slot) : '';
  const detail = Object.is(more?.detail, -0) ? '-0' : more?.detail;
  const key = `${op} ${type} ${detail} ${slot} ${operands.map((operand) => operand.id)}`;
  if (!(more?.varying ?? operands.some((operand) => operand.varying))) {
    const node = state.uniforms.get(key) ?? createNode(op, type, operands, more);
    state.uniforms.set(key, node);
    return node;
  }
  const here = currentRegion();
  for (let region: Region | undefined = here; region && region.pass === here.pass; region = region.parent) {
    const node = region.computed.get(key);
    if (node) return node;
  }
  const node = emit(op, type, operands, more);
  here.computed.set(key, node);
  return node;
}

export const constantNode = (type: Type, value: number): Node => derive('constant', type, [], { detail: value });

/**
 * A uniform value in every lane. One from outside the pass comes through a cell of memory: otherwise V8 may move
 * its whole computation back into the loop.
 */
export function spread(node: Node): Node {
  if (node.varying) return node;
  const home = placeUniform(node);
  if (home.pass && !isConstant(node)) return derive('spread', node.type, [node], { varying: true });
  const { cells } = tracer();
  let cell = cells.get(node);
  if (!cell?.region?.open) {
    cell = createNode('cell', node.type, [node], { region: home });
    home.statements.push(cell);
    cells.set(node, cell);
  }
  return derive('readCell', node.type, [cell], { varying: true });
}

/** Addresses that differ between lanes are computed one lane at a time, by units that would otherwise idle. */
export const scalarsOf = (node: Node): Node => (node.varying ? derive('scalars', 'int', [node]) : node);

export function currentPass(): Pass {
  const { pass } = currentRegion();
  if (!pass) throw new Error("a replicate's state can be used only inside eachLane");
  return pass;
}

/** The address of each current lane's first real, which also names the lane. */
export function currentLanes(): Node {
  const { listed, group } = currentPass();
  return listed?.lanes ?? derive('groupLanes', 'int', [group as Node], { varying: true });
}

export const laneAddress = (type: Type, pass = currentPass()): Node =>
  pass.bases[type === 'real' ? 'real' : 'word'] as Node;
