import * as maths from '../maths/elementary.ts';
import { SettingError } from '../messages/errors.ts';
import type { Cell, RecordRule } from '../model/cell.ts';

const MAX_RECORDED = 1_000_000;
const DEFAULT_RECORDED = 10_000;

/** Long curves and traces leave a block in pages of this many rows. */
export const PAGE_ROWS = 2 ** 14;

function listed(length: number, at: (index: number) => number): Float64Array {
  const rounds = new Float64Array(length);
  for (let i = 0; i < length; i++) rounds[i] = at(i);
  return rounds;
}

const multiples = (step: number, horizon: number) => listed(Math.floor(horizon / step), (i) => (i + 1) * step);

const spaced = (points: number, at: (share: number) => number) =>
  listed(points, (i) => Math.round(at(points === 1 ? 1 : i / (points - 1))));

type Recording = Pick<Cell, 'record' | 'horizon' | 'feedback'>;

/** Within a batch this long the policy stands still, and recording its rounds would keep it from leaping. */
const LONG_BATCH = 200;
const FEWEST_RECORDED = 5;

/** The rule that `default` stands for under long batches: their ends, and a few rounds at least. */
function ruleOf({ record, horizon, feedback: { batch } }: Recording): RecordRule {
  if (record !== 'default' || batch < LONG_BATCH) return record;
  if (horizon < FEWEST_RECORDED * batch) return { every: Math.ceil(Math.min(batch, horizon) / FEWEST_RECORDED) };
  return { every: batch * Math.ceil(horizon / batch / DEFAULT_RECORDED) };
}

function candidates(rule: RecordRule, horizon: number): ArrayLike<number> {
  if (rule === 'default' && horizon > DEFAULT_RECORDED) {
    // Half keep the early detail, and half are round numbers.
    const half = DEFAULT_RECORDED / 2;
    const step = maths.pow(10, Math.ceil(maths.log10(horizon / half)));
    return [...spaced(half, (share) => maths.pow(horizon, share)), ...multiples(step, horizon)];
  }
  if (typeof rule === 'object' && 'at' in rule) return rule.at;
  if (typeof rule === 'string' || 'every' in rule) return multiples(typeof rule === 'string' ? 1 : rule.every, horizon);
  const { points, scale } = rule;
  return spaced(points, (share) =>
    scale === 'log' ? maths.pow(horizon, share) : (horizon * (share * (points - 1) + 1)) / points,
  );
}

/** The distinct rounds up to the horizon, which is one of them, in order. */
function inOrder(given: ArrayLike<number>, horizon: number): Float64Array {
  const all = new Float64Array(given.length + 1).fill(horizon);
  all.set(given);
  all.sort();
  let kept = 0;
  for (let i = 0; i < all.length; i++) {
    if (all[i] >= 1 && all[i] <= horizon && (kept === 0 || all[i] !== all[kept - 1])) all[kept++] = all[i];
  }
  return all.subarray(0, kept);
}

/** At least as many as are recorded, found without listing them. */
export function mostRecorded(cell: Recording): number {
  const [record, { horizon }] = [ruleOf(cell), cell];
  if (typeof record === 'string') return record === 'all' ? horizon : Math.min(horizon, DEFAULT_RECORDED);
  if ('every' in record) return Math.ceil(horizon / record.every);
  return Math.min(horizon, 'at' in record ? record.at.length + 1 : record.points);
}

export function checkRecord(cell: Cell): void {
  if (mostRecorded(cell) <= MAX_RECORDED) return;
  const reason = `it keeps ${mostRecorded(cell)} rounds, and the limit is ${MAX_RECORDED}: use {points} or {every}`;
  throw new SettingError('record', reason);
}

const recent = new Map<string, Float64Array>();
let latest: { record: RecordRule; horizon: number; key: string; rounds: Float64Array } | undefined;

/** The rounds that `curves` keeps, in order. The last is the horizon. Callers must not change the array. */
export function recordedRounds(cell: Recording): Float64Array {
  const [record, { horizon }] = [ruleOf(cell), cell];
  if (latest?.record === record && latest.horizon === horizon) return latest.rounds;
  const key = `${horizon} ${JSON.stringify(record)}`;
  let rounds = latest?.key === key ? latest.rounds : recent.get(key);
  if (!rounds) {
    rounds = inOrder(candidates(record, horizon), horizon);
    if (recent.size >= 32) recent.clear();
    if (rounds.buffer.byteLength <= 8 * PAGE_ROWS) recent.set(key, rounds);
  }
  latest = { record, horizon, key, rounds };
  return rounds;
}

export function recordedPages(cell: Recording): Float64Array[] {
  const rounds = recordedRounds(cell);
  const pages = [];
  for (let start = 0; start < rounds.length; start += PAGE_ROWS) pages.push(rounds.subarray(start, start + PAGE_ROWS));
  return pages;
}
