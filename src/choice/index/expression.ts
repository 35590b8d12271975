/** An index as a symbolic expression over an arm's statistics and t, from which all that speeds it up is derived. */
import type { Real } from '../../kernel/index.ts';
import type { Node, Type } from '../../kernel/node.ts';
import { rebuild, symbol } from '../../kernel/symbolic.ts';
import type { Value } from '../../kernel/value.ts';
import type { Arm, Term } from '../../model/arm-statistics.ts';

export type Index = (arm: Arm, t: Real) => Real;

/** The t of an index. */
export const TOTAL = symbol('real');
export const ARM: Arm = {
  number: symbol('int'),
  n: symbol('real'),
  sum: symbol('real'),
  mean: symbol('real'),
  squares: symbol('real'),
  variance: symbol('real'),
  inverseRootN: symbol('real'),
};

const FIELDS = new Map(Object.entries(ARM).map(([field, { node }]) => [node as Node, field as keyof Arm]));

/** What a part of an index can depend on, as bits. */
export const [COUNT, OTHER_STATISTICS, ROUND, DRAWS] = [1, 2, 4, 8];
export const STATISTICS = COUNT | OTHER_STATISTICS;

const dependencies = new WeakMap<Node, number>([
  ...[...FIELDS.keys()].map((node) => [node, OTHER_STATISTICS] as const),
  [ARM.n.node, COUNT],
  [ARM.inverseRootN.node, COUNT],
  [TOTAL.node, ROUND],
]);

export function dependenciesOf(node: Node): number {
  const own = node.primitive?.draws ? DRAWS : 0;
  const all = dependencies.get(node) ?? node.operands.reduce((bits, operand) => bits | dependenciesOf(operand), own);
  dependencies.set(node, all);
  return all;
}

export const isOfArm = (node: Node): boolean => dependenciesOf(node) > 0 && (dependenciesOf(node) & ~STATISTICS) === 0;

/** Whether it depends on both the arm and the round, and so must be computed for each arm in each round. */
export const isMixed = (node: Node): boolean => (dependenciesOf(node) & STATISTICS) > 0 && !isOfArm(node);

/** Every node once, operands first. It does not look inside those where `stopsAt` holds. */
export function nodesOf(root: Node, stopsAt = (_: Node) => false, found = new Set<Node>()): Set<Node> {
  if (found.has(root)) return found;
  if (!stopsAt(root)) for (const operand of root.operands) nodesOf(operand, stopsAt, found);
  return found.add(root);
}

/** The index that an expression stands for. It takes the parts that `kept` holds by now from there. */
export function toIndex(root: Node, kept?: ReadonlyMap<Node, Term>): Index {
  const steps = [...nodesOf(root, (node) => kept?.has(node) === true)].map((node) => ({ node, term: kept?.get(node) }));
  return (arm, t) => {
    const values = new Map<Node, Value<Type>>();
    for (const { node, term } of steps) {
      const field = FIELDS.get(node);
      const given = term?.(arm) ?? (field ? arm[field] : node === TOTAL.node ? t : undefined);
      const operands = () => node.operands.map((operand) => values.get(operand) as Value<Type>);
      values.set(node, given ?? rebuild(node, operands()));
    }
    return values.get(root) as Real;
  };
}
