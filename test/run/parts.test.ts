import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { commandLine } from '../../src/cli/command-line.ts';
import { cpuQuota } from '../../src/host/node/cores.ts';
import { Journal } from '../../src/run/journal.ts';
import { decodeValue, encodeRecord, readRecord } from '../../src/run/records.ts';
import { without } from '../../src/run/spans.ts';
import { insertNode, openingNode } from '../../src/run/tree.ts';
import { scratch } from '../support/cli.ts';

// A merge that writes down its own order.
vi.mock('../../src/engine/index.ts', async (original) => ({
  ...(await original()),
  mergeTallies: (a, b) => `(${a} ${b})`,
}));

const head = (first) => ({ kind: 'tally' as const, key: 'ab'.repeat(16), first, count: 1, seconds: 0 });

test('however a cell is cut and whenever its parts arrive, it merges in one order', () => {
  const order = (first, count) => {
    if (count <= 4) return String(first);
    let left = 4;
    while (2 * left < count) left *= 2;
    return `(${order(first, left)} ${order(first + left, count - left)})`;
  };
  const choices = fc.infiniteStream(fc.nat(200));
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 700 }), choices, (total, stream) => {
      const parts = [];
      for (let pending = [{ first: 0, count: total }]; pending.length; ) {
        const part = openingNode(pending[0], stream.next().value, 4, total);
        parts.splice(stream.next().value % (parts.length + 1), 0, part);
        pending = without(pending, part);
      }
      const nodes = [];
      for (const part of parts) insertNode(nodes, { ...part, tally: order(part.first, part.count) }, total);
      expect(nodes).toEqual([{ first: 0, count: total, tally: order(0, total) }]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('the tree holds past 2^31 replicates', () => {
  const nodes = [{ first: 0, count: 2 ** 31, tally: 'a' }];
  expect(openingNode({ first: 0, count: 4e9 }, 3e9, 4, 4e9).count).toBe(2 ** 31);
  insertNode(nodes, { ...openingNode({ first: 2 ** 31, count: 4e9 - 2 ** 31 }, 3e9, 4, 4e9), tally: 'b' }, 4e9);
  expect(nodes).toEqual([{ first: 0, count: 4e9, tally: '(a b)' }]);
});

test('a record gives back its value, at any alignment', () => {
  const leaf = fc.oneof(fc.double(), fc.float64Array(), fc.string(), fc.array(fc.string({ unit: 'grapheme' })));
  const name = fc.stringMatching(/^[a-z]{1,8}$/);
  const values = fc.dictionary(name, fc.oneof(leaf, fc.dictionary(name, leaf)));
  fc.assert(
    fc.property(values, fc.nat(8), (value, offset) => {
      const record = readRecord(Buffer.concat([Buffer.alloc(offset), encodeRecord(head(7), value)]), offset);
      expect(record).toMatchObject(head(7));
      expect(decodeValue(record.bytes)).toEqual(value);
    }),
    { seed: 1 },
  );
});

test('a changed byte costs a journal one record, and a cut only those past it', async () => {
  const path = join(scratch(), 'journal');
  const records = [0, 1, 2, 3].map((first) => encodeRecord(head(first), { x: new Float64Array(3).fill(first) }));
  const size = records[0].length;
  const scan = async (bytes) => {
    writeFileSync(path, bytes);
    const journal = new Journal(path);
    const found = [...journal.scan()].map(([record]) => record.first);
    const damaged = journal.damagedBytes > 0;
    journal.trim();
    const place = journal.append(records[2]);
    expect(journal.read(place)).toEqual(records[2]);
    await journal.close();
    expect(readFileSync(path).length).toBe(place + size);
    return { found, damaged };
  };
  for (let at = 0; at < 4 * size; at += 3) {
    const bytes = Buffer.concat(records);
    expect(await scan(bytes.subarray(0, at))).toEqual({ found: [0, 1, 2, 3].slice(0, at / size), damaged: false });
    bytes[at] ^= 0x10;
    const { found, damaged } = await scan(bytes);
    expect(found).toEqual([0, 1, 2, 3].filter((first) => first !== Math.floor(at / size)));
    if (at < 3 * size) expect(damaged).toBe(true);
  }
});

test.each([
  [{ 'proc/self/cgroup': '0::/', 'sys/fs/cgroup/cpu.max': '150000 100000' }, 1.5],
  [{ 'proc/self/cgroup': '0::/', 'sys/fs/cgroup/cpu.max': 'max 100000' }, Infinity],
  [
    {
      'proc/self/cgroup': '0::/a/b',
      'sys/fs/cgroup/a/cpu.max': '200000 100000',
      'sys/fs/cgroup/a/b/cpu.max': '800000 100000',
    },
    2,
  ],
  [
    {
      'proc/self/cgroup': '4:memory:/x\n3:cpu,cpuacct:/docker/x',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': '300000',
      'sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': '100000',
    },
    3,
  ],
  [{}, Infinity],
])('CPU quotas are read from control groups: %#', (files, cores) => {
  expect(cpuQuota(scratch(files))).toBe(cores);
});

test('the recorded command is quoted and holds nothing of a queue URL', () => {
  expect(commandLine(['run', "a b's.yaml", '--queue', 'redis://:secret@h'])).toBe(
    "manyarms run 'a b'\\''s.yaml' --queue URL",
  );
  expect(commandLine(['run', '--queue=redis://h?password=secret'])).toBe('manyarms run --queue=URL');
});
