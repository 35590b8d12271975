import type { Node, Pass } from './node.ts';
import {
  closeRegion,
  createNode,
  currentLanes,
  currentRegion,
  emit,
  openRegion,
  reach,
  type Scope,
  tracer,
} from './trace.ts';
import { asMask, type Bool, bool, type Int, int, nodeOf, type Operand, Value } from './value.ts';

export const UNROLLED_UP_TO = 12;

/** The lanes for which the current statement runs, unless it runs for all. */
export function activeLanes(): Bool | undefined {
  const mask = tracer().scopes.at(-1)?.mask;
  return mask && new Value(mask);
}

/** Whether the condition holds in any lane of the current group. */
export function anyLane(condition: Bool): Bool {
  return condition.node.varying ? new Value(emit('any', 'bool', [condition.node], { varying: false })) : condition;
}

/** Defines an exported function of the kernel, which takes two ints. */
export function defineFunction(name: string, body: (first: Int, second: Int) => void): void {
  const owner = createNode('function', 'int', []);
  openRegion(owner, { kind: 'function' });
  const argument = (detail: number): Int => new Value(emit('argument', 'int', [], { detail }));
  body(argument(0), argument(1));
  closeRegion();
  tracer().program.functions.set(name, owner);
}

export function openCounted(from: Int, to: Int, step: Int, scope: Scope, pass?: Pass): Node {
  const owner = createNode('for', 'int', [from.node, to.node, step.node].map(reach));
  if (owner.varying) throw new Error('the bounds of a loop must be the same for all replicates: use repeatUntil');
  openRegion(owner, scope, pass);
  return emit('counter', 'int', []);
}

/** Runs the body for `from` ≤ k < `to`, which are the same for all replicates. */
export function loopFrom(from: Operand<'int'>, to: Operand<'int'>, body: (k: Int) => void): void {
  body(new Value(openCounted(int(from), int(to), int(1), { kind: 'loop', mask: activeLanes()?.node })));
  closeRegion();
}

/** Runs the body for 0 ≤ k < `count`. */
export const loop = (count: Operand<'int'>, body: (k: Int) => void): void => loopFrom(0, count, body);

/** The same as `loop`, but a short one is written out, which is quicker where the body is small. */
export function each(count: number, body: (k: Int) => void): void {
  if (count > UNROLLED_UP_TO) loop(count, body);
  else for (let k = 0; k < count; k++) body(int(k));
}

/** Runs the body, then again for as long as it returns true for any lane of the group. */
export function repeatWhileAny(body: () => Bool): void {
  const owner = createNode('repeat', 'int', []);
  openRegion(owner, { kind: 'loop', mask: activeLanes()?.node });
  owner.operands.push(reach(anyLane(body()).node));
  closeRegion();
}

/** Makes the body's stores touch only these lanes, with no branch, and keeps the pass whole meanwhile. */
export function masked<Result>(mask: Bool | undefined, body: () => Result): Result {
  const { scopes } = tracer();
  scopes.push({ kind: 'loop', mask: mask?.node });
  const result = body();
  scopes.pop();
  return result;
}

/** Within the body `rarely` is a plain `when`, so the pass stays whole. */
export const inOnePass = <Result>(body: () => Result): Result => masked(activeLanes(), body);

export function openWhen(condition: Node, mask: Node | undefined): void {
  const test = anyLane(new Value(condition.varying ? (mask as Node) : condition));
  openRegion(createNode('if', 'int', [reach(test.node)]), { kind: 'when', condition, mask });
}

/** Runs the body only for replicates where the condition holds. Its results leave through variables or arrays. */
export function when(condition: Bool, body: () => void): void {
  const test = nodeOf('bool', condition);
  const outer = activeLanes();
  openWhen(test, test.varying ? (outer?.and(condition) ?? condition).node : outer?.node);
  body();
  closeRegion();
}

/** Stops the run with this message if the condition fails for any active replicate. */
export function ensure(condition: Operand<'bool'>, message: string): void {
  const broken = activeLanes()?.and(bool(condition).not()) ?? bool(condition).not();
  const lanes = currentRegion().pass ? [asMask(broken.node, false), currentLanes()] : [];
  emit('fail', 'int', [anyLane(broken).node, ...lanes], { detail: tracer().program.messages.push(message) });
}
