import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeRecord, valueReader } from '../../src/run/records.ts';
import { settingsOf } from '../../src/run/settings.ts';

const HEAD = { kind: 'cell', key: '0f'.repeat(16), first: 0, count: 1, seconds: 0 } as const;

test('one reader gives back each of a run of values, whether or not their shapes are alike', () => {
  const value = fc.record(
    {
      mean: fc.double(),
      table: fc.record({ t: fc.float64Array({ maxLength: 1 }), se: fc.double() }, { noNullPrototype: true }),
      measure: fc.constantFrom('regret', 'reward'),
    },
    { noNullPrototype: true },
  );
  const property = fc.property(fc.array(value), (values) => {
    const read = valueReader();
    for (const each of values) expect(read(encodeRecord(HEAD, each))).toEqual(each);
  });
  fc.assert(property, { seed: 1 });
});

test("a cell's settings are its JSON, whatever cells came before", () => {
  const part = fc.constantFrom(undefined, 1, 'all', { type: 'a"b' }, { at: [1, 2] });
  const cell = fc.dictionary(fc.constantFrom('horizon', 'policy', 'record'), part);
  const property = fc.property(fc.array(cell), (cells) => {
    expect(cells.map(settingsOf)).toEqual(cells.map((each) => JSON.stringify(each)));
  });
  fc.assert(property, { seed: 1 });
});
