import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Journal } from '../../src/run/journal.ts';
import { runStudy } from '../../src/simulate.ts';
import { cli, cliPath, scratch, startCli } from '../support/cli.ts';
import { digests, mixed, twoAds, until } from './support.ts';

const unbroken = async (spec) => digests((await runStudy(spec, { out: scratch() })).out);
const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const locks = (out) =>
  existsSync(join(out, 'checkpoint'))
    ? readdirSync(join(out, 'checkpoint')).filter((name) => name.endsWith('.lock'))
    : [];
const endless = { ...twoAds, replicates: 4e9, policies: [{ type: 'ucb' }] };

/** What a journal holds, read without changing it. */
async function savedIn(out, name) {
  const journal = new Journal(join(out, `checkpoint/${name}.records`));
  const records = [...journal.scan()].map(([{ kind, key, first }]) => `${kind} ${key} ${first}`);
  await journal.close();
  return records;
}

test('50 kills at random moments lose nothing that was saved, and never leave half a table', async () => {
  const spec = { ...mixed, replicates: 20_011, policies: [{ type: 'ucb', width: { from: 1, to: 3, points: 6 } }] };
  const expected = await unbroken(spec);
  const cwd = scratch({ 'study.json': spec });
  const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 200 })), { seed: 4, numRuns: 1000 });
  let [kills, folder, saved] = [0, 0, []];
  for (const moment of moments) {
    const out = join(cwd, `out-${folder}`);
    const { child, done } = startCli(['run', 'study.json', '--out', out, '--workers', '1'], { cwd });
    await until(() => child.exitCode !== null || locks(out).some((name) => name.includes(`-${child.pid}-`)));
    if (kills < 50) await sleep(moment).then(() => child.kill('SIGKILL'));
    const { status, signal, stderr } = await done;
    if (signal) {
      kills++;
      const now = await savedIn(out, 'cells');
      expect(new Set(now).size).toBe(new Set([...saved, ...now]).size);
      saved = now;
      if (!existsSync(join(out, 'summary.arrow'))) continue;
    } else expect(status, stderr).toBe(0);
    expect(digests(out)).toEqual(expected);
    if (kills === 50) break;
    [folder, saved] = [folder + 1, []];
  }
  expect(kills).toBe(50);
}, 400_000);

test('progress inside one cell is saved, Ctrl-C exits with 130, and the folder takes one run at a time', async () => {
  const cwd = scratch({ 'study.json': endless });
  const tallies = join(cwd, 'results/study/checkpoint/tallies.records');
  const first = startCli(['run', 'study.json', '--workers', '1'], { cwd });
  try {
    await until(() => sizeOf(tallies));
    const second = await cli(['run', 'study.json'], { cwd });
    expect(second).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`in use by another run (process ${first.child.pid})`),
    });
  } finally {
    first.child.kill('SIGKILL');
  }
  await first.done;

  const third = startCli(['run', 'study.json', '--workers', '1'], { cwd });
  await until(() => third.output.stderr);
  third.child.kill('SIGINT');
  expect(await third.done).toMatchObject({
    status: 130,
    stdout: '',
    stderr: expect.stringContaining('0 of 1 cells finished, 1 begun'),
  });
  expect(readdirSync(join(cwd, 'results/study/checkpoint')).sort()).toEqual([
    'cells.records',
    'manyarms.json',
    'tallies.records',
  ]);
});

test.each([
  ['a fixed count', { replicates: 1_500_001 }],
  ['precision', { replicates: { precision: 0.002, max: 1_500_001 } }],
  ['leaps', { replicates: 20_001, horizon: 1e7, record: { points: 9 } }],
])('a cell that is stopped again and again ends with the same bytes: %s', async (_, change) => {
  const spec = { ...twoAds, ...change, policies: [{ type: 'ucb' }] };
  const out = scratch();
  let stops = 0;
  for (let finished = false; !finished; ) {
    const stop = new AbortController();
    const onProgress = ({ rounds, totalRounds }) => rounds > 0 && rounds < totalRounds && stops < 4 && stop.abort();
    finished = await runStudy(spec, { out, workers: 1, signal: stop.signal, onProgress }).then(
      () => true,
      (error) => (error.name === 'AbortError' ? !++stops : Promise.reject(error)),
    );
  }
  expect(stops).toBeGreaterThan(0);
  expect(digests(out)).toEqual(await unbroken(spec));
});

test('a damaged checkpoint is noticed, and only the damaged work is done again', async () => {
  const { out, run } = await runStudy(mixed, { out: scratch() });
  const expected = digests(out);
  const path = join(out, 'checkpoint/cells.records');
  const bytes = readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
  const messages = [];
  const again = await runStudy(mixed, { out, onMessage: (text) => messages.push(text) });
  expect(messages[0]).toContain('damaged');
  expect(again.run.reusedCells).toBe(run.cells - 1);
  expect(digests(out)).toEqual(expected);
});

test.skipIf(process.platform === 'win32')(
  'a write that finds no room spoils nothing, and the same command carries on',
  async () => {
    const cwd = scratch({ 'old.json': twoAds, 'new.json': mixed });
    const out = join(cwd, 'out');
    await runStudy(join(cwd, 'old.json'), { out });
    const before = digests(out);
    const args = ['run', 'new.json', '--out', 'out', '--overwrite'];
    // A limit on file size fails writes part-way, as a full disk does.
    const full = spawnSync('sh', ['-c', 'ulimit -f 2001; exec "$@"', 'sh', process.execPath, cliPath, ...args], {
      cwd,
      encoding: 'utf8',
    });
    expect(full).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^manyarms: Cannot write to out: file too large.*\n$/),
    });
    expect(digests(out)).toEqual(before);
    expect((await cli(args, { cwd })).status).toBe(0);
    expect(digests(out)).toEqual(await unbroken(mixed));
  },
);

test("another machine's lock holds while it is touched, and not once it has long been silent", async () => {
  const out = scratch();
  mkdirSync(join(out, 'checkpoint'));
  const lock = join(out, 'checkpoint/0123456789ab-1-1-01234567.lock');
  writeFileSync(lock, '');
  const beat = setInterval(() => utimesSync(lock, new Date(), new Date()), 20);
  await expect(runStudy(twoAds, { out }).finally(() => clearInterval(beat))).rejects.toThrow('on another machine');
  utimesSync(lock, 0, 0);
  await runStudy(twoAds, { out });
  expect(locks(out)).toEqual([]);
});

test('of runs that start together on one folder, any that goes on gives the right bytes', async () => {
  const out = scratch();
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => runStudy(mixed, { out })));
  for (const outcome of outcomes) if (outcome.status === 'rejected') expect(outcome.reason.message).toContain('in use');
  expect(digests(out)).toEqual(await unbroken(mixed));
});
