import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileKernel } from '../../src/kernel/compile.ts';
import { defineFunction } from '../../src/kernel/control.ts';
import {
  eachLane,
  ensure,
  int,
  laneArray,
  loop,
  rarely,
  real,
  sharedArray,
  sqrt,
  tileWide,
  when,
} from '../../src/kernel/index.ts';
import { MAX_LANES } from '../../src/kernel/node.ts';
import { laneNumber } from '../../src/kernel/passes.ts';
import { range } from '../reference/simulate.ts';
import { ARRAYS, execute, kernelMachine, plainMachine, programs, SHARED_LENGTH } from './programs.ts';
import { THOROUGH } from './support.ts';

const STEPS = 2;
const SHARED = [3, 0, 6, 1];
const startOf = (lane: number) =>
  ARRAYS.map(({ length }, a) =>
    range(length).map((i) => Math.imul((lane + 1) ** 2 * (8 * a + i + 1), 0x9e3779b9) >>> 27),
  );

function runPlain(program, lane: number) {
  const asArray = (values: number[]) => ({ get: (i) => values[i], set: (i, value) => values.splice(i, 1, value) });
  const [arrays, shared] = [startOf(lane), asArray([...SHARED])];
  for (const _ of range(STEPS)) execute(program, plainMachine, arrays.map(asArray), shared);
  return arrays;
}

function runKernel(program, lanes: number, checkIndices: boolean) {
  let [arrays, shared] = [];
  const build = () => {
    arrays = ARRAYS.map(({ length, type }) => laneArray(length, type).exposed());
    shared = sharedArray(SHARED_LENGTH).exposed();
    defineFunction('run', (steps) =>
      loop(steps, () => eachLane(() => execute(program, kernelMachine, arrays, shared))),
    );
  };
  const kernel = compileKernel(build, { checkIndices });
  kernel.clear(lanes);
  shared.data.set(SHARED);
  for (const lane of range(lanes)) {
    for (const [a, values] of startOf(lane).entries())
      for (const [i, x] of values.entries()) arrays[a].write(lane, i, x);
  }
  kernel.call('run', STEPS);
  return range(lanes).map((lane) => arrays.map((array) => range(array.length).map((i) => array.read(lane, i))));
}

it('a random program gives in every lane what it gives in plain TypeScript', () => {
  const lanes = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 70 }));
  const property = fc.property(programs, lanes, fc.boolean(), (program, count, checked) => {
    const expected = range(count).map((lane) => runPlain(program, lane));
    expect(JSON.stringify(runKernel(program, count, checked))).toBe(JSON.stringify(expected));
  });
  fc.assert(property, { seed: 1, numRuns: THOROUGH ? 3000 : 100 });
});

function compileStep(step: (values) => void, options = {}) {
  return compileKernel(() => {
    const values = laneArray(4).exposed();
    defineFunction('run', () => eachLane(() => step(values)));
  }, options);
}

describe('a failure names its lane', () => {
  const failureOf = (kernel) => {
    kernel.clear(kernel.lanes);
    try {
      kernel.call('run');
    } catch ({ message, lane }) {
      return { message, lane };
    }
  };

  it.each([0, 6, MAX_LANES - 1])('in a worklist, for lane %i', (lane) => {
    const kernel = compileStep(() => {
      const number = laneNumber();
      rarely(number.and(7).ne(1), () => ensure(number.ne(lane), 'broken'));
    });
    expect(failureOf(kernel)).toEqual({ message: 'broken', lane });
  });

  it.each([-1, 4])("for the index %i in a user's code, unless that lane is idle", (index) => {
    const reading = (reader: number) => (values) =>
      when(laneNumber().eq(reader), () => values.set(0, values.get(laneNumber().eq(9).int().mul(index))));
    const options = { checkIndices: true };
    expect(failureOf(compileStep(reading(9), options))).toEqual({ message: 'an array index is out of range', lane: 9 });
    expect(failureOf(compileStep(reading(8), options))).toBeUndefined();
  });
});

it.each([
  ['operators do not work on vector values', (values) => values.get(0) + 1],
  ['expected real but got int: convert it', (values) => values.get(0).add(int(1))],
  ['expected real but got undefined', (values) => values.set(0, undefined)],
  ['expected bool but got real', (values) => when(values.get(0), () => {})],
  ['sqrt takes a real', () => sqrt(int(4) as never)],
  ['index 4 is outside an array of 4', (values) => values.get(4)],
  ['the bounds of a loop must be the same for all replicates', (values) => loop(values.get(0).int(), () => {})],
  ['shared state can be written only inside tileWide', () => sharedArray(1).set(0, 1)],
  ['tileWide cannot stand inside a loop', () => loop(2, () => tileWide(() => {}))],
  ["a replicate's state can be used only inside eachLane", (values) => tileWide(() => values.get(0))],
  ['eachLane cannot nest', () => eachLane(() => {})],
  ['one replicate needs 800 MB', () => laneArray(1e8).exposed()],
  [
    'a value was used outside the branch or loop that made it',
    (values) => {
      let leaked = real(0);
      when(values.get(0).gt(0), () => {
        leaked = values.get(1);
      });
      values.set(2, leaked);
    },
  ],
])('tracing refuses with "%s"', (message, step) => {
  expect(() => compileStep(step)).toThrow(message);
});
