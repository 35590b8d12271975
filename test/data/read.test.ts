import { gzipSync } from 'node:zlib';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import type { ColumnRequest } from '../../src/data/columns.ts';
import { type Mark, readings } from '../../src/data/numbers.ts';
import { readColumns } from '../../src/data/read.ts';
import { fileOf, fixture, inputOf } from './files.ts';

const requests: ColumnRequest[] = [
  { name: 'arm', kind: 'arm' },
  { name: 'net sales', kind: 'reward' },
];

async function read(content: string | Uint8Array, mark?: Mark, wanted = requests) {
  const columns = await readColumns({ ...inputOf(fileOf(content)), mark }, wanted);
  return columns.map(({ values, labels }) => Array.from(values, (value) => labels?.[value] ?? value));
}

const arms = ['é', '广告', 'é'];
const sales = [1234.5, 0, -1];
const clean = 'arm,net sales\né,1234.5\n广告,0\né,-1\n';

describe('the same table', () => {
  const table = tableFromArrays({ other: [1, 2, 3], arm: arms, 'net sales': Float64Array.from(sales) });
  const columnData = [
    { name: 'arm', data: arms },
    { name: 'net sales', data: sales, type: 'DOUBLE' as const },
  ];
  test.each<[string, string | Uint8Array]>([
    ['clean', clean],
    ['with a byte-order mark, CRLF and no last line end', `\uFEFF${clean.trim().replaceAll('\n', '\r\n')}`],
    ['with CR line ends', clean.replaceAll('\n', '\r')],
    ['with semicolons and decimal commas', 'sep=;\narm;net sales\né;1.234,50 €\n广告;FALSCH\né;−1\n'],
    ['with tabs and spaces', 'Arm \tNET_SALES\n é\t 1234.5\n广告\tFALSE\ne\u0301\t(1)\n'],
    ['quoted', '\uFEFF"arm","net sales","note"\r\n"é","1,234.5","a\n""b"""\r\n"广告","0",""\r\n"é","-100%","c,d"'],
    ['under a title, with blank rows', `Sales, by arm\n,\n${clean.replace('广告', '\n,\n广告')}\n\n`],
    ['with a separator after each row', 'arm,net sales\né,1234.5,\n广告,0,\né,-1,\n'],
    ['lined up with spaces', '  arm  "net sales"\n  é     1234.5\n 广告 0 \n"é"  -1\n'],
    ['gzipped', gzipSync(clean)],
    ['gzipped in two members', Buffer.concat([gzipSync(clean.slice(0, 20)), gzipSync(clean.slice(20))])],
    ['as an Arrow file', tableToIPC(table, 'file')],
    ['as an Arrow stream', tableToIPC(table, 'stream')],
    ['as Parquet', new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 2 }))],
  ])('%s', async (_, content) => expect(await read(content)).toEqual([arms, sales]));

  test.each(['polars-lz4', 'polars-zstd', 'pandas'])('as %s compresses Arrow', async (name) => {
    expect(await read(fixture(name))).toEqual([arms, sales]);
  });
});

test('rows that cross chunks are whole, and keep their numbers', async () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => `"广\n${row % 7}",${row}\r\n`).join('');
  const [labels, values] = await read(`arm,net sales\r\n${rows}`);
  expect(labels.every((label, row) => label === `广\n${row % 7}` && values[row] === row)).toBe(true);
  expect(values).toHaveLength(30_000);
  await expect(read(`arm,net sales\n${rows}a,x\n`)).rejects.toThrow('row 30002,');
});

describe('the decimal mark', () => {
  test.each<[string, number[], Mark?]>([
    ['arm,net sales\na,1.234', [1.234]],
    ['arm;net sales\na;1,234', [1.234]],
    ['arm;net sales\na;1.234\na;0.5', [1.234, 0.5]],
    ['arm;net sales\na;1.234\na;0,5', [1234, 0.5]],
    ['arm\tnet sales\na\t1,234\na\t0,5', [1.234, 0.5]],
    ['arm;net sales\na;1.234', [1234], ','],
  ])('of %j', async (content, values, mark) => expect((await read(content, mark))[1]).toEqual(values));

  test.each(['arm,n\na,"10,000"', 'arm;n\na;10.000', 'arm,n\na,10 000', 'arm,n\na,10000.0'])(
    'of the count in %j',
    async (content) => expect(await read(content, undefined, [{ name: 'n', kind: 'count' }])).toEqual([[10_000]]),
  );

  test('numbers read back as Intl writes them', () => {
    const locales = fc.constantFrom(['en-US', '.'], ['de-DE', ','], ['fr-FR', ','], ['de-CH', '.'], ['en-IN', '.']);
    fc.assert(
      fc.property(fc.integer(), locales, (cents, [locale, mark]) => {
        expect(readings((cents / 100).toLocaleString(locale))[mark as Mark]).toBe(cents / 100);
      }),
      { seed: 1 },
    );
  });
});

test.each<[string | Uint8Array, string]>([
  ['Title\nitem,net sales,day\na,1,2', 'no column "arm"; the columns are "item", "net sales", "day"'],
  ['x;y\na;1', 'the columns are "x", "y"'],
  ['arm,net sales,arm\na,1,b', 'columns 1 and 3 are both named "arm"'],
  ['Title\narm,net sales\n\na,1\nb,n/a', 'row 5, column "net sales": the value is missing'],
  ['Title\narm,net sales\n\na,1\nb,few', 'row 5, column "net sales": "few" is not a number'],
  ['arm net_sales x\na 1 2\nb  2', 'row 3 has 2 values but the header has 3'],
  [tableToIPC(tableFromArrays({ arm: arms, 'net sales': sales }), 'stream').subarray(0, -12), 'may be damaged'],
  [tableToIPC(tableFromArrays({ arm: arms, 'net sales': sales }), 'file').subarray(0, -12), 'may be damaged'],
  ['arm,net sales\na,\n', 'row 2, column "net sales": the value is missing'],
  ['arm,net sales\na,0x10\n', '"0x10" is not a number'],
  ['arm,net sales\na,1e999\n', 'is not a number within'],
  ['arm;net sales\na;1.234', 'row 2, column "net sales": "1.234" may be 1.234 or 1234; set `decimal: point`'],
  ['arm;net sales\na;0,5\na;0.5', 'row 3, column "net sales": "0.5" is not a number with a decimal comma'],
  ['arm,net sales\na,1,5', 'row 2 has 3 values but the header has 2'],
  ['arm,net sales,note\na,1,\na,1,5,', 'row 3 has 4 values'],
  ['arm,net sales\na,1\n"b,2\nc,3', 'row 3 has a quotation mark that is not closed'],
  ['arm,net sales\nBlue,1\nblue,2', 'row 3, column "arm": "blue" is nearly the earlier "Blue"'],
  ['arm,net sales\n', 'no rows'],
  ['', 'empty'],
  [Buffer.from(clean, 'utf16le'), 'save it as "CSV UTF-8"'],
  [Buffer.from('arm,net sales\né,1', 'latin1'), 'is not UTF-8'],
  ['PK\x03\x04', 'workbook'],
  ['PAR1 and no more', 'may be damaged'],
  ['ARROW1 and no more', 'may be damaged'],
  [gzipSync(clean).subarray(0, 30), 'may be damaged'],
  [tableToIPC(tableFromArrays({ arm: arms, 'net sales': [1, null, 2] })), 'row 2, column "net sales": the value is'],
])('refuses bad file %#, naming the cause', async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(message) });
});
