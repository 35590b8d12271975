import * as maths from '../maths/elementary.ts';
import { parameter } from '../model/parameters.ts';
import { checkSize, type Grid, type Scope, shared } from './grid.ts';
import { checkNumber, type NumberParameter } from './numbers.ts';
import { type Mapping, type Path, SpecError } from './place.ts';

export const rangeFields = {
  from: parameter.number({ doc: 'The first value' }),
  to: parameter.number({ doc: 'The last value, or the bound that steps do not pass' }),
  step: parameter.number({ doc: 'The distance between values; 1 unless `points` is given', optional: true }),
  points: parameter.integer({ doc: 'How many values, both ends included', min: 2, optional: true }),
  scale: parameter.choice(['linear', 'log'], { doc: 'How the points are spaced', optional: true }),
};

type Ends = { from: number; to: number; step?: number; points?: number; scale?: 'linear' | 'log' };
type Sequence = { length: number; at(index: number): number };

/** The values between `ends`, a grid of one mapping of `rangeFields`. */
export function rangeGrid(rules: NumberParameter, ends: Grid<Mapping>, path: Path): Grid<number> {
  const sequenceIn = (scope: Scope): Sequence => {
    const given = ends.values(scope)[0] as Ends;
    const sequence = given.points === undefined ? stepped(given, path) : spaced(given, given.points, path);
    const isWhole = given.points === undefined && Number.isInteger(given.from) && Number.isInteger(given.step ?? 1);
    if (rules.kind === 'number' || isWhole) return sequence;
    checkSize(sequence.length, path);
    const rounded = new Set(Array.from(sequence, (_, index) => Math.round(sequence.at(index))));
    const values = [...rounded];
    return { length: values.length, at: (index) => values[index] };
  };
  return shared({
    size: ends.names.length ? 1 : sequenceIn(new Map()).length,
    names: ends.names,
    spec: ends.spec,
    values(scope) {
      const { length, at } = sequenceIn(scope);
      checkSize(length, path);
      return Array.from({ length }, (_, index) => checkNumber(rules, at(index), path));
    },
  });
}

function stepped({ from, to, step = 1, scale }: Ends, path: Path): Sequence {
  if (scale === 'log') throw new SpecError([...path, 'scale'], 'a log scale takes points, not a step');
  const steps = (to - from) / step;
  if (step === 0 || steps < 0) throw new SpecError(path, `steps of ${step} never lead from ${from} to ${to}`);
  // Counting in units of the last decimal place gives 0.3, not 0.30000000000000004.
  let unit = 1;
  while (unit < 1e22 && [from, step].some((value) => Math.round(value * unit) / unit !== value)) unit *= 10;
  const [first, stride] = [Math.round(from * unit), Math.round(step * unit)];
  const isDecimal = unit < 1e22 && [first, Math.round(to * unit)].every(Number.isSafeInteger);
  const at = (index: number) => (isDecimal ? (first + index * stride) / unit : from + index * step);
  const nearest = Math.round(steps);
  const reachesEnd = Math.abs(at(nearest) - to) <= 1e-9 * Math.abs(step);
  return { length: (reachesEnd ? nearest : Math.floor(steps)) + 1, at };
}

function spaced({ from, to, step, scale }: Ends, length: number, path: Path): Sequence {
  if (step !== undefined) throw new SpecError(path, 'give step or points, not both');
  if (scale === 'log' && Math.sign(from) * Math.sign(to) <= 0) {
    throw new SpecError(path, `a log scale cannot reach or cross 0, as from ${from} to ${to} does`);
  }
  const last = length - 1;
  const between = (index: number) =>
    scale === 'log' ? from * maths.pow(to / from, index / last) : (from * (last - index) + to * index) / last;
  return { length, at: (index) => (index === 0 ? from : index === last ? to : +between(index).toPrecision(14)) };
}
