import * as maths from '../maths/elementary.ts';
import { SettingError } from '../messages/errors.ts';
import type { Cell, RecordRule } from '../model/cell.ts';

const MAX_RECORDED = 1_000_000;
const DEFAULT_RECORDED = 10_000;

const multiples = (step: number, horizon: number): number[] =>
  Array.from({ length: Math.floor(horizon / step) }, (_, i) => (i + 1) * step);

const spaced = (points: number, at: (share: number) => number): number[] =>
  Array.from({ length: points }, (_, i) => Math.round(at(points === 1 ? 1 : i / (points - 1))));

function candidates(rule: RecordRule, horizon: number): readonly number[] {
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

/** At least as many as are recorded, found without listing them. */
export function mostRecorded({ record, horizon }: Pick<Cell, 'record' | 'horizon'>): number {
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
let latest: { record: RecordRule; horizon: number; rounds: Float64Array } | undefined;

/** The rounds that `curves` keeps, in order. The last is the horizon. Callers must not change the array. */
export function recordedRounds({ record, horizon }: Pick<Cell, 'record' | 'horizon'>): Float64Array {
  if (latest?.record === record && latest.horizon === horizon) return latest.rounds;
  const key = `${horizon} ${JSON.stringify(record)}`;
  let rounds = recent.get(key);
  if (!rounds) {
    const all = Float64Array.from(candidates(record, horizon).concat(horizon)).sort();
    rounds = all.filter((round, i) => round >= 1 && round <= horizon && round !== all[i - 1]);
    if (recent.size >= 32) recent.clear();
    recent.set(key, rounds);
  }
  latest = { record, horizon, rounds };
  return rounds;
}
