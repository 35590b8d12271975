import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { decimalValue } from '../../src/data/decimals.ts';
import { readColumns } from '../../src/data/read.ts';
import { dataFilesOf } from '../../src/queue/files.ts';
import { loadStudy } from '../../src/study/index.ts';
import { scratch } from '../support/cli.ts';
import { fileOf, fixture, inputOf, meansOf } from './files.ts';

const log = { arm: 'arm', reward: 'reward' };
const counts = { arm: 'arm', trials: 'n', successes: 'hits' };
const means = (content: string | Uint8Array, settings: object) => meansOf({ file: fileOf(content), ...settings });

function folderOf(files: Record<string, string | Uint8Array>): string {
  const folder = scratch({});
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

describe('blanks', () => {
  const ads = 'arm,n,hits\nBlue,4,\nBlue,395,19\nBlue,1,1\nGreen,1,2\nGreen,199,6\n';

  test('are refused by a message that names both meanings', () =>
    expect(means(ads, counts)).rejects.toThrow(/row 2, column "hits".*`missing: zero`.*`missing: skip`/));

  test('count as zero or are skipped, and only totals must be consistent', async () => {
    expect(await means(ads, { ...counts, missing: 'zero' })).toEqual({ Blue: 20 / 400, Green: 8 / 200 });
    expect(await means(ads, { ...counts, missing: 'skip' })).toEqual({ Blue: 20 / 396, Green: 8 / 200 });
  });

  test.each(['', ' ', 'NA', 'n/a', '#N/A', 'NaN', 'null', '\\N', '--', '—'])('may be written %j', async (blank) => {
    const file = `arm,reward\na,4\na,${blank}\nb,1`;
    expect(await means(file, { ...log, missing: 'zero' })).toEqual({ a: 2, b: 1 });
    expect(await means(file, { ...log, missing: 'skip' })).toEqual({ a: 4, b: 1 });
  });

  test('for both trials and successes need no setting', async () => {
    const file = 'arm,n,hits\na,,\nb,10,5\na,0,\nnever shown,0,0\na,4,1\n,,0\nExported today';
    expect(Object.entries(await means(file, counts))).toEqual([
      ['a', 0.25],
      ['b', 0.5],
    ]);
  });

  test('include R\'s NA for an arm, but not its name "NA"', async () => {
    const file = '"","arm","reward"\r\n"1","a",1.5\r\n"2","NA",2\r\n"3",NA,0\r\n';
    await expect(means(file, log)).rejects.toThrow('row 4, column "arm": the value is missing');
    await expect(means(file, { ...log, missing: 'zero' })).rejects.toThrow('row 4, column "arm"');
    expect(await means(file, { ...log, missing: 'skip' })).toEqual({ a: 1.5, NA: 2 });
    expect(await means(tableToIPC(tableFromArrays({ arm: ['NA'], reward: [2] })), log)).toEqual({ NA: 2 });
  });

  test('do not settle whether a feature holds numbers', async () => {
    const input = { ...inputOf(fileOf('r,f\n1,\n2,Oslo\n1,NA')), missing: 'skip' as const };
    const [, feature] = await readColumns(input, [
      { name: 'r', kind: 'reward' },
      { name: 'f', kind: 'feature' },
    ]);
    expect(feature).toEqual({ values: Uint32Array.of(0, 1), labels: ['Oslo', 'NA'] });
  });
});

describe('totals', () => {
  const [one, two] = ['1,old,700,28\n1,new,600,36\n', '2,old,500,20\n2,new,400,24\n'];
  test.each([
    ['under another column', `${one}${two}Total,,2200,108`],
    ['without a label', `${one}${two},,2200,108`],
    ['in the first row', `,,2200,108\n${one}${two}`],
    ['of each day and of all', `${one}1 Total,,1300,64\n${two}2 Total,,900,44\nGrand Total,,2200,108`],
    ['of several kinds', `${one}${two}--,Total: Ads,2200,108\n--,Total: Account,2200,108`],
    ['named for all arms', `${one}1,All,1300,64\n${two}2,All,900,44`],
  ])('%s are skipped', async (_, rows) => {
    for (const period of [{}, { period: 'day' }]) {
      expect(await means(`day,arm,n,hits\n${rows}`, { ...counts, ...period })).toEqual({
        old: expect.closeTo(0.04, 12),
        new: expect.closeTo(0.06, 12),
      });
    }
  });

  test('are told from arms with such names, and from rows that lack an arm', async () => {
    expect(await means('arm,reward\na,1\nTotal,1\nTotal,0\nTotal,1\nTotal,0', log)).toEqual({ a: 1, Total: 0.5 });
    expect(await means('arm,n,hits\na,8,2\nAll ages,8,2\nTotal,16,4', counts)).toEqual({ a: 0.25, 'All ages': 0.25 });
    await expect(means('arm,reward\na,1\nb,0\n,1', log)).rejects.toThrow('row 4, column "arm"');
    await expect(means('arm,n,hits\na,8,2\nb,8,2\nTotal,99,4', counts)).rejects.toThrow(
      'row 4: "Total" is not the sum',
    );
  });
});

describe('columns by position', () => {
  const rows = '1 0 4\n2 1 0\n1 0.5 3\n2 0.5 0\n';
  test.each([
    ['between spaces', rows],
    ['lined up', rows.replaceAll(/(^| )(?=\d)/gm, '   ')],
    ['between commas', rows.replaceAll(' ', ',')],
    ['with decimal commas', rows.replaceAll(' ', ';').replaceAll('.', ',')],
    ['under a title', `Clicks\n\n${rows.replaceAll(' ', '\t')}`],
    ['under a title as wide as the table', `Clicks,,\n,,\n${rows.replaceAll(' ', ',')}`],
    ['under a header', `arm,reward,x\n${rows.replaceAll(' ', ',')}`],
    ['in Arrow', tableToIPC(tableFromArrays({ x: [1, 2], y: [0.25, 0.75] }))],
  ])('%s', async (_, content) => expect(await means(content, { arm: 1, reward: 2 })).toEqual({ 1: 0.25, 2: 0.75 }));

  test.each(['1,about 2,0\n1,1,0', 'a,#DIV/0!\na,1', 'arm,reward\na,few\na,1'])(
    'never take a bad row for a header: %j',
    (file) => expect(means(file, { arm: 1, reward: 2 })).rejects.toThrow('is not a number'),
  );

  test('give way to titles that are numbers', async () => {
    expect(await means('arm,2025,2026\na,1,2', { arm: 'arm', reward: 2026 })).toEqual({ a: 2 });
    expect(await means('0,1,2\n7,8,9', { arm: '1', reward: '2' })).toEqual({ 8: 9 });
    await expect(means('0,1,2\n7,8,9', { arm: 1, reward: 2 })).rejects.toThrow('row 1 may be a header or data');
  });

  test('cannot show a policy the reward', () =>
    expect(means('arm,reward\na,1', { type: 'replay', ...log, features: [2] })).rejects.toThrow('named twice'));
});

describe('a column for each arm', () => {
  const rows = '1,0,0\n0,0,1\n1,0,0\n0,1,1\n1,0,0\n';
  const expected = { 'Ad 1': 0.6, 'Ad 2': 0.2, 'Ad 3': 0.4 };
  const header = 'Ad 1,Ad 2,Ad 3\n';
  test.each([
    ['plain', header + rows],
    ['with a space after each comma', (header + rows).replaceAll(',', ', ')],
    ['with an unlabelled total', `${header}${rows}3,1,2`],
    ['under a title', `Clicks, 2026\n${header}${rows}`],
    ['with row names', `,${header}${rows.replaceAll(/^(?=\d)/gm, 'x,')}Total,3,1,2`],
  ])('%s', async (_, file) => expect(await means(file, { arms: 'all' })).toEqual(expected));

  test('may be chosen by name or position, with or without a header', async () => {
    expect(Object.keys(await means(header + rows, { arms: ['Ad 3', 'Ad 1'] }))).toEqual(['Ad 3', 'Ad 1']);
    expect(await means(header + rows, { arms: [1, 2, 3] })).toEqual(expected);
    expect(await means(rows, { arms: 'all' })).toEqual({ 1: 0.6, 2: 0.2, 3: 0.4 });
  });

  test('keeps a last row that is a sum by chance, and the rest of a row with a blank', async () => {
    expect(await means('a,b\n1,0\n0,0\n0,1\n1,1', { arms: 'all' })).toEqual({ a: 0.5, b: 0.5 });
    expect(await means('a,b\n1,7\n3,\n2,', { arms: 'all', missing: 'skip' })).toEqual({ a: 2, b: 7 });
  });

  test.each([
    ['user,a\n1,0\n2,0\n3,1\n4,0\n5,1', 'column "user" seems to number the rows'],
    ['101,205\n0,1', 'row 1 may be a header or data'],
    ['a,b,A\n0,1,1', 'two columns are named "a"'],
  ])('refuses %j', (file, message) => expect(means(file, { arms: 'all' })).rejects.toThrow(message));
});

describe('several files', () => {
  const parquet = (data: number[]) =>
    new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'reward', data, type: 'DOUBLE' }] }));

  test('are one table, each with its own layout and total', async () => {
    const files = [
      'arm,n,hits\nOld,6000,50\nOld,,\nOld,4000,30\nTotal,10000,80',
      'hits;arm;n\n60;New;5.000',
      'arm,n,hits',
    ];
    expect(await meansOf({ files: files.map(fileOf), ...counts })).toEqual({ Old: 0.008, New: 0.012 });
  });

  test.each(['file', 'files'])('in a partitioned folder, as `%s`, take columns from its names', async (key) => {
    const folder = folderOf({
      'day=1/arm=a%2Fb/part-0.parquet': parquet([1, 2]),
      'day=1/arm=c/part-0.parquet': parquet([1, 2]),
      'day=2/arm=c/part-0.parquet': parquet([6]),
      'day=2/arm=c/part-1.parquet': parquet([]),
      'day=2/arm=c/.part-0.parquet.crc': 'x',
      'day=2/arm=__HIVE_DEFAULT_PARTITION__/part-0.parquet': parquet([9]),
      _SUCCESS: '',
    });
    expect(await meansOf({ [key]: folder, ...log, missing: 'skip' })).toEqual({ 'a/b': 1.5, c: 3 });
    await expect(meansOf({ [key]: folder, ...log })).rejects.toThrow('PARTITION__/part-0.parquet: row 1, column "arm"');
  });

  test('are each hashed into the cell, in natural order', async () => {
    const files = folderOf({ 'p-10.csv': 'arm,reward\na,1', 'p-2.csv': 'arm,reward\nb,0' });
    const environment = { type: 'empirical', files, ...log };
    const { cells, resources } = await loadStudy({ horizon: 5, replicates: 4, environment, policies: ['uniform'] });
    const locations = dataFilesOf(cells[0].cell).map(({ hash }) => resources.paths[hash]);
    expect(locations).toEqual([join(files, 'p-2.csv'), join(files, 'p-10.csv')]);
  });

  test.each<[() => object, string]>([
    [() => ({ files: Array(2).fill(fileOf('arm,reward\na,1')) }), 'its rows would count twice'],
    [() => ({ files: ['arm,reward\nBlue,1', 'arm,reward\nblue,1'].map(fileOf) }), 'is nearly the earlier "Blue"'],
    [() => ({ files: folderOf({ _SUCCESS: '' }) }), 'holds no data files'],
    [
      () => ({ files: folderOf({ '_delta_log/0.json': '', 'a.parquet': parquet([1]) }) }),
      'which of its files are current',
    ],
    [() => ({}), 'needs either the key "file" or "files"'],
  ])('are refused with the cause (%#)', (files, message) =>
    expect(meansOf({ ...files(), ...log })).rejects.toThrow(message),
  );
});

// The fixtures were written by pyarrow.
describe('Arrow and Parquet', () => {
  test.each<[string, number[]]>([
    ['zstd.arrow', [1, 0.5]],
    ['negative-scale.arrow', [200, 100]],
    ['long-ids.parquet', [1, 0.5]],
    ['two-streams.arrow', [0.5, 0.25]],
  ])('%s', async (name, values) => expect(Object.values(await means(fixture(name), log))).toEqual(values));

  test('timestamps are no rewards', () =>
    expect(means(fixture('timestamp-reward.arrow'), log)).rejects.toThrow(
      'row 1, column "reward": the value is a date',
    ));

  test.each(['many-types.arrow', 'many-types.parquet'])('%s: only the types that are read matter', async (name) => {
    const file = fixture(name);
    expect(await means(file, { ...log, period: 'date' })).toEqual({ a: 1, b: 0.5 });
    expect(await means(file, { arm: 'id', reward: 'cents' })).toEqual({
      '1152921504606846977': -0.07,
      '1152921504606846978': 1234.56,
    });
    await expect(means(file, { arm: 'arm', reward: 'tm' })).rejects.toThrow('holds times or durations');
    await expect(means(file, { arm: 'arm', reward: 'map' })).rejects.toThrow('a list, a record or bytes');
  });

  test('streams that follow each other may order their columns differently', async () => {
    const tables = [tableFromArrays({ arm: ['a'], reward: [1] }), tableFromArrays({ reward: [2], arm: ['b'] })];
    expect(await means(Buffer.concat(tables.map((table) => tableToIPC(table))), log)).toEqual({ a: 1, b: 2 });
  });

  test.each(['file', 'stream'] as const)('an Arrow %s is read whole, but never held whole', async (format) => {
    const batch = tableFromArrays({ arm: Array(1000).fill('a'), reward: Float64Array.from(Array(1000).keys()) });
    const content = tableToIPC(batch.concat(...Array(799).fill(batch)), format);
    let longest = 0;
    async function read(start: number, end: number) {
      longest = Math.max(longest, end - start);
      return content.slice(start, end);
    }
    const files = [{ name: 'data', open: async () => ({ size: content.length, read }) }];
    const [arms, { values }] = await readColumns({ files }, [
      { name: 'arm', kind: 'arm' },
      { name: 'reward', kind: 'reward' },
    ]);
    expect([arms.labels, values.length, values.every((value, row) => value === row % 1000)]).toEqual([
      ['a'],
      8e5,
      true,
    ]);
    expect(longest).toBeLessThan(content.length / 2);
  });

  test('decimals keep their value, and stay apart from their neighbours', () => {
    const property = fc.property(
      fc.bigInt(-(10n ** 38n), 10n ** 38n),
      fc.integer({ min: -5, max: 38 }),
      (whole, scale) => {
        expect(Number(decimalValue(whole, scale))).toBe(Number(`${whole}e${-scale}`));
        expect(decimalValue(whole, scale)).not.toBe(decimalValue(whole + 1n, scale));
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

test('quoted text of any kind in another column changes nothing, wherever a chunk ends', async () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\n', '\r\n', ',', 'NA', '广', ' ') });
  const notes = fc.sample(text, { seed: 1, numRuns: 30_000 });
  const file = Papa.unparse({ fields: ['note', 'reward', 'more'], data: notes.map((note, row) => [note, row, note]) });
  const [{ values }] = await readColumns(inputOf(fileOf(file)), [{ name: 'reward', kind: 'reward' }]);
  expect(values).toEqual(Float64Array.from(notes.keys()));
});
