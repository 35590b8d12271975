/**
 * Floating-point merges depend on their order, so every cell merges along one fixed binary tree over its replicates.
 * A node starts at a multiple of a power of two and holds that many replicates, or all that are left. Whoever has
 * two siblings may merge them, and the root comes out the same.
 */
import { mergeTallies } from '../engine/index.ts';
import type { Tally } from '../model/tally.ts';
import type { Places } from './pages.ts';
import { endOf, type Span } from './spans.ts';

export interface Node extends Span {
  tally: Tally;
  /** The earlier pages of long curves, on the shelf of tallies. */
  pages?: Places;
  /** It is in the checkpoint. */
  saved?: boolean;
}

export const lowestBit = (whole: number) => (whole & -whole) >>> 0;

/** The size of a node's left child. */
export const leftCount = (count: number) => 2 ** (31 - Math.clz32(count - 1));

/** The largest node that opens `span` and holds at most `limit` replicates, or else one block. */
export function openingNode(span: Span, limit: number, blockSize: number, total: number): Span {
  const { first } = span;
  let count = first === 0 ? total : Math.min(lowestBit(first), total - first);
  while (count > span.count || count > Math.max(limit, blockSize)) count = leftCount(count);
  return { first, count };
}

/** Adds a node to an ordered list of them, merging siblings as far as they go. */
export function insertNode(
  nodes: Node[],
  node: Node,
  total: number,
  mergePages?: (both: Span, left: Places, right: Places) => Places,
): void {
  const siblings = (left?: Span, right?: Span) =>
    left &&
    right &&
    endOf(left) === right.first &&
    left.count === lowestBit(right.first) &&
    (right.count === left.count || endOf(right) === total);

  let at = nodes.findLastIndex((other) => other.first < node.first) + 1;
  nodes.splice(at, 0, node);
  for (;;) {
    if (siblings(nodes[at - 1], nodes[at])) at--;
    else if (!siblings(nodes[at], nodes[at + 1])) return;
    const [left, right] = [nodes[at], nodes[at + 1]];
    const tally = mergeTallies(left.tally, right.tally);
    const both = { first: left.first, count: left.count + right.count };
    nodes.splice(at, 2, {
      ...both,
      tally,
      pages: left.pages && right.pages && mergePages?.(both, left.pages, right.pages),
    });
  }
}
