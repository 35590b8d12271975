import { bytesOf, GROUP, type Node, type Slot } from './node.ts';
import type { Operation } from './operations.ts';
import type { Program } from './trace.ts';

const CACHE_LINE = 64;
const READS = new Set<Operation>(['load', 'pairs', 'closeList']);

export interface Layout {
  live: Set<Node>;
  /** Bytes from the start of memory for a shared slot, and from the start of its group for a lane's. */
  offsets: Map<Slot, number>;
  sharedBytes: number;
  groupBytes: number;
}

export const roundUp = (bytes: number, unit: number): number => Math.ceil(bytes / unit) * unit;

export const inRegisters = ({ kind, passes }: Slot): boolean =>
  kind === 'register' || (kind === 'variable' && passes.size <= 1);

function hostCallsAndChecks(node: Node): Node[] {
  if (node.op === 'host' || node.op === 'fail') return [node];
  return node.body?.statements.flatMap(hostCallsAndChecks) ?? [];
}

/** Finds what can affect the outside, so that state which nothing reads costs neither time nor memory. */
export function layOut(program: Program): Layout {
  const live = new Set<Node>();
  const slots = new Set<Slot>();
  const waiting = [...program.functions.values()].flatMap((owner) => [owner, ...hostCallsAndChecks(owner)]);
  const keep = (slot: Slot) => {
    if (!slots.has(slot)) waiting.push(...slot.stores.filter((store) => !store.overwritten));
    slots.add(slot);
  };
  for (const slot of program.slots) if (slot.exposed) keep(slot);
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (live.has(node)) continue;
    live.add(node);
    waiting.push(...node.operands);
    if (node.region) waiting.push(node.region.owner);
    if (node.slot && READS.has(node.op)) keep(node.slot);
  }

  const offsets = new Map<Slot, number>();
  const used = { shared: 0, lane: 0 };
  // Short slots first: they share cache lines, and the offsets of most accesses stay small.
  for (const slot of program.slots.filter((one) => slots.has(one)).sort((a, b) => a.length - b.length)) {
    if (inRegisters(slot)) continue;
    const area = slot.kind === 'shared' || slot.kind === 'scratch' ? 'shared' : 'lane';
    offsets.set(slot, used[area]);
    used[area] += roundUp(slot.length * bytesOf(slot.type) * (slot.kind === 'shared' ? 1 : GROUP), 16);
  }
  // An odd number of cache lines spreads the groups over all of the cache's sets.
  const groupBytes = (Math.ceil(used.lane / CACHE_LINE) | 1) * CACHE_LINE;
  return { live, offsets, sharedBytes: roundUp(used.shared, CACHE_LINE), groupBytes };
}
