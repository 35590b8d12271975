import * as maths from '../maths/elementary.ts';
import { activeLanes, ensure } from './control.ts';
import { bytesOf, GROUP, isConstant, MOST_FOLDED, type Node, type Slot, type Type } from './node.ts';
import { canSplit } from './passes.ts';
import { createNode, currentRegion, derive, emit, laneAddress, scalarsOf, spread, tracer } from './trace.ts';
import { asMask, type Bool, type Int, int, nodeOf, type Operand, select, Value } from './value.ts';

/** Up to this length, choosing among all elements is quicker than going to each lane's own. */
const SELECTED_UP_TO = 2;

const selectsAmongAll = ({ length, kind }: Slot, index: Int): boolean =>
  index.node.varying &&
  length <= SELECTED_UP_TO &&
  !tracer().checked &&
  (kind === 'shared' || !currentRegion().pass?.listed);

function knownOf(slot: Slot) {
  const { known } = tracer();
  const elements = known.get(slot) ?? new Map<Node, { value: Node; store?: Node }>();
  known.set(slot, elements);
  return elements;
}

function smallTermOf({ op, operands: [first, second] }: Node, length: number): number {
  if (op !== 'add' || first.op === 'readCell') return 0;
  const term = second.op === 'readCell' ? second.operands[0].operands[0] : second;
  const value = isConstant(term) ? (term.detail as number) : 0;
  return value > 0 && value < Math.min(length, MOST_FOLDED) ? value : 0;
}

/** Where the index differs between lanes, each needs its own start. */
const apart = (start: Node, index: Node, type: Type): Node =>
  index.varying && !start.varying
    ? derive('neighbours', 'int', [start], { detail: bytesOf(type), varying: true })
    : start;

/** The address operand, if any, and the constant index of an element. */
function locate(slot: Slot, index: Int): { address: Node[]; detail: number } {
  // A small constant term goes into the offset, so that neighbouring elements share one address.
  const term = slot.kind !== 'shared' && !tracer().checked ? smallTermOf(index.node, slot.length) : 0;
  const node = term ? index.node.operands[0] : index.node;
  const detail = isConstant(node) ? (node.detail as number) : term;
  if (detail < 0 || detail >= slot.length) throw new Error(`index ${detail} is outside an array of ${slot.length}`);
  slot.passes.add(currentRegion().pass);
  if (slot.kind === 'register') return { address: [], detail };
  const fixed = slot.kind === 'shared' || slot.kind === 'scratch';
  if (slot.kind === 'scratch' && node.varying) throw new Error('a scratch array takes only the index of a loop');
  const base = fixed ? [] : [laneAddress(slot.type)];
  if (isConstant(node)) return { address: base, detail };
  if (tracer().checked) ensure(index.ge(0).and(index.lt(slot.length)), 'an array index is out of range');
  // Idle lanes may hold any index.
  const active = node.varying ? activeLanes() : undefined;
  const safe = scalarsOf(active ? select(active, new Value<'int'>(node), 0).node : node);
  const shift = maths.log2(bytesOf(slot.type) * (slot.kind === 'shared' ? 1 : GROUP));
  return {
    address: [
      derive('address', 'int', [safe, ...base.map((start) => apart(start, safe, slot.type))], { detail: shift }),
    ],
    detail,
  };
}

export function load<T extends Type>(slot: Slot, index: Int): Value<T> {
  const { symbolic, loaded } = tracer();
  if (symbolic && slot.constant) return new Value(derive('load', slot.type, [index.node], { slot }));
  loaded?.add(slot);
  if (selectsAmongAll(slot, index)) {
    const first = load<T>(slot, int(0));
    return slot.length === 1 ? first : select(index.eq(1), load<T>(slot, int(1)), first);
  }
  const elements = knownOf(slot);
  const known = slot.kind === 'scratch' ? undefined : elements.get(index.node);
  if (known) return new Value(known.value);
  // Within a loop, the store that a load follows may be traced after it.
  if (slot.kind === 'scratch' && canSplit() && slot.stores.at(-1)?.region?.pass !== currentRegion().pass) {
    throw new Error('a scratch array does not keep its values across rarely or tileWide');
  }
  for (const element of elements.values()) element.store = undefined;
  const { address, detail } = locate(slot, index);
  const outside = currentRegion().pass?.outside;
  let value: Node;
  if (slot.kind === 'shared' && outside && address.length === 0) {
    // Nothing writes shared state during a pass, so this and all that follows from it can leave the loop.
    value = createNode('load', slot.type, [], { slot, detail, region: outside });
    outside.statements.push(value);
  } else {
    const varying = slot.kind !== 'shared' || index.node.varying;
    value = emit('load', slot.type, address, { slot, detail, varying });
  }
  elements.set(index.node, { value });
  return new Value(value);
}

export function store<T extends Type>(slot: Slot, index: Int, given: Operand<T>, mask: Bool | undefined): void {
  let value = new Value<T>(nodeOf(slot.type as T, given));
  if (slot.kind === 'shared') {
    if (currentRegion().pass) throw new Error('shared state can be written only inside tileWide');
    if (value.node.varying || index.node.varying) throw new Error('shared state cannot differ between replicates');
  } else if (selectsAmongAll(slot, index)) {
    for (let k = 0; k < slot.length; k++) {
      const old = load<T>(slot, int(k));
      const chosen = slot.length === 1 ? value : select(index.eq(1), k ? value : old, k ? old : value);
      store(slot, int(k), chosen, mask);
    }
    return;
  } else {
    if (mask && slot.kind !== 'scratch') value = select(mask, value, load<T>(slot, index));
    if (slot.type === 'bool') value = new Value(asMask(value.node, false));
  }
  const { address, detail } = locate(slot, index);
  const stored = slot.kind === 'shared' ? value.node : spread(value.node);
  const node = emit('store', slot.type, [...address, stored], { slot, detail });
  slot.stores.push(node);
  const elements = knownOf(slot);
  const earlier = elements.get(index.node)?.store;
  if (earlier && slot.kind !== 'scratch') earlier.overwritten = true;
  for (const other of elements.keys()) if (!isConstant(other) || !isConstant(index.node)) elements.delete(other);
  elements.set(index.node, { value: stored, store: node });
}
