import { activeLanes, loop, openCounted, openWhen, when } from './control.ts';
import { GROUP, MAX_LANES, type Node, type Pass, type Slot } from './node.ts';
import {
  addSlot,
  closeRegion,
  createNode,
  currentLanes,
  currentPass,
  currentRegion,
  derive,
  emit,
  type Scope,
  scalarsOf,
  tracer,
} from './trace.ts';
import { asMask, type Bool, type Int, int, Value } from './value.ts';

const tileShape = (): Int[] => (['lanesStart', 'groupBytes'] as const).map((op) => new Value(derive(op, 'int', [])));

/** 0, 8, 16 and 24. */
const laneOffsets = (): Int => new Value(derive('groupLanes', 'int', [int(0).node], { varying: true }));

function openPass(of?: { list: Slot; bytes: Node }): void {
  const pass: Pass = { outside: currentRegion(), bases: {} };
  if (of) {
    const position = openCounted(int(0), new Value(of.bytes), int(4 * GROUP), { kind: 'pass' }, pass);
    const lanes = emit('load', 'int', [position], { slot: of.list, detail: 0, varying: true });
    pass.listed = { ...of, position, lanes };
    pass.bases = { real: scalarsOf(lanes), word: scalarsOf(derive('wordLanes', 'int', [lanes])) };
    return;
  }
  const end = new Value<'int'>(derive('load', 'int', [], { slot: tracer().program.lanesEnd, detail: 0 }));
  const [start, stride] = tileShape();
  pass.group = openCounted(start, end, stride, { kind: 'pass' }, pass);
  pass.bases = { real: pass.group, word: pass.group };
}

/** Runs the body for every replicate of the tile. */
export function eachLane(body: () => void): void {
  if (currentRegion().pass) throw new Error('eachLane cannot nest: wrap the inner one in tileWide');
  openPass();
  body();
  closeRegion();
}

/** Each lane's number in its tile, within `eachLane`. */
export function laneNumber(): Int {
  const [start, stride] = tileShape();
  const before = new Value<'int'>(currentPass().group as Node).sub(start).div(stride).mul(GROUP);
  return laneOffsets().shr(3).add(before);
}

/** Runs the body for the lanes that only pad the last group of a tile of so many replicates. */
export function eachPaddingLane(replicates: Int, body: () => void): void {
  when(replicates.mod(GROUP).ne(0), () => eachLane(() => when(laneNumber().ge(replicates), body)));
}

/** Whether the pass can end here: no loop is open inside it. */
export const canSplit = (): boolean => tracer().scopes.findLast(({ kind }) => kind !== 'when')?.kind === 'pass';

/** Ends the pass, runs `between` for the tile, and takes the pass up again. `inPass` does the same around a body. */
export function interrupt(between: (inPass: (body: () => void) => void) => void): void {
  const { listed } = currentPass();
  const leave = () => {
    const branches: Scope[] = [];
    for (let scope = closeRegion(); scope.kind === 'when'; scope = closeRegion()) branches.unshift(scope);
    return branches;
  };
  const branches = leave();
  const enter = () => {
    openPass(listed);
    for (const { condition, mask } of branches) openWhen(condition as Node, mask);
  };
  const shared = branches.map(({ condition }) => condition as Node).filter((condition) => !condition.varying);
  for (const condition of shared) openWhen(condition, undefined);
  between((body) => {
    enter();
    body();
    leave();
  });
  for (const _ of shared) closeRegion();
  enter();
}

/**
 * Runs the body once for the whole tile, after every replicate has come this far and before any goes on. Shared
 * state is written here. It obeys enclosing conditions that are the same for all replicates, and no others.
 */
export function tileWide(body: () => void): void {
  if (!currentRegion().pass) body();
  else if (canSplit()) interrupt(() => body());
  else throw new Error('tileWide cannot stand inside a loop');
}

/** Loop fission, for speed alone: the processor overlaps the groups of two short passes better than those of a long one. */
export function splitPass(): void {
  if (canSplit()) interrupt(() => {});
}

/** The same as `loop`, but the whole tile takes each step before the next, so that `rarely` pays inside it. */
export function loopInStep(count: number, body: (k: Int) => void): void {
  if (canSplit()) interrupt((inPass) => loop(count, (k) => inPass(() => body(k))));
  else loop(count, body);
}

/**
 * The same as `when`, for a costly body that few replicates need. By stream compaction those are listed and then run
 * side by side, so no lane idles and no branch is mispredicted.
 */
export function rarely(condition: Bool, body: () => void): void {
  if (!condition.node.varying || !canSplit()) {
    when(condition, body);
    return;
  }
  const list = addSlot('shared', 'int', MAX_LANES + GROUP);
  const { outside, listed, group } = currentPass();
  const reset = createNode('emptyList', 'int', [], { slot: list, region: outside });
  outside.statements.push(reset);
  let wanted = activeLanes()?.and(condition) ?? condition;
  if (listed) {
    // The copies that fill a list's last group must not be listed again, or a lane could run twice.
    wanted = wanted.and(laneOffsets().lt(new Value<'int'>(listed.bytes).sub(new Value(listed.position)).shl(1)));
  }
  // The lowering turns a negated mask round for free.
  const negated = wanted.node.op === 'not';
  const mask = asMask((negated ? wanted.not() : wanted).node, false);
  list.stores.push(
    reset,
    emit('enlist', 'int', [mask, group ?? currentLanes()], { slot: list, detail: Number(negated) }),
  );
  tileWide(() => {
    openPass({ list, bytes: emit('closeList', 'int', [], { slot: list }) });
    body();
    closeRegion();
  });
}

/** Calls plain TypeScript once for the tile, as `tileWide` would. It reads and writes exposed arrays. */
export function callHost(callback: () => void): void {
  tileWide(() => {
    const { program, known } = tracer();
    emit('host', 'int', [], { detail: program.callbacks.push(callback) - 1 });
    known.clear();
  });
}
