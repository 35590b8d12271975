import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { normalCdf } from '../../src/maths/normal.ts';
import { estimateStudy, readResults, runStudy, simulate } from '../../src/simulate.ts';
import { root, scratch } from '../support/cli.ts';
import { column, digests, mixed, twoAds } from './support.ts';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const sd = (values, centre = mean(values)) =>
  Math.sqrt(values.reduce((sum, x) => sum + (x - centre) ** 2, 0) / (values.length - 1));

test('the files are the same bytes for 1, 2 and 5 workers, and hold what a run in memory gives', async () => {
  const folders = [];
  for (const workers of [1, 5, 2]) folders.push((await runStudy(mixed, { workers, out: scratch() })).out);
  expect(digests(folders[1])).toEqual(digests(folders[0]));
  expect(digests(folders[2])).toEqual(digests(folders[0]));

  const [saved, held] = [await readResults(folders[0]), await simulate(mixed, { workers: 2 })];
  expect(column(held.curves, 'regret_mean')).toEqual(column(saved.curves, 'regret_mean'));
  expect(saved.traces.numRows).toBe(3 * 3 * (30 + 200));
  const numbers = saved.replicates.getChild('replicate').toArray();
  expect(numbers.length).toBe(6 * 30_011);
  expect(numbers.every((number, row) => number === 1 + (row % 30_011))).toBe(true);
});

test("a cell's numbers do not depend on the other cells, nor on its label", async () => {
  const alone = await simulate({ ...twoAds, policies: [{ type: 'ucb' }] });
  const among = await simulate({ ...twoAds, policies: [...twoAds.policies, { type: 'ucb', label: 'twin' }] });
  const curve = column(alone.curves, 'regret_sd');
  expect(column(among.curves, 'regret_sd').slice(200)).toEqual([...curve, ...curve]);
  expect(column(among.summary, 'trials')).toEqual([5, 20, null, null]);
});

test('a long sweep, begun before all its jobs are made, gives true totals and the numbers of a run in memory', async () => {
  const sweep = { type: 'ucb', width: { from: 1, to: 3, points: 1500 } };
  const spec = { ...twoAds, horizon: 10, replicates: 8, policies: [sweep, { ...sweep, label: 'twin' }] };
  const seen = [];
  const { out } = await runStudy(spec, { workers: 2, out: scratch(), onProgress: (progress) => seen.push(progress) });
  // Twins share their work.
  for (const progress of seen) expect(progress).toMatchObject({ totalCells: 3000, totalRounds: 1500 * 8 * 10 });
  expect(seen.at(-1)).toMatchObject({ cells: 3000, rounds: 1500 * 8 * 10 });
  const [saved, held] = [await readResults(out), await simulate(spec, { workers: 2 })];
  expect(column(saved.summary, 'reward_mean')).toEqual(column(held.summary, 'reward_mean'));
});

test('a var named like a result column keeps both', async () => {
  const environment = { type: 'gaussian', means: [0, 'mean'] };
  const { arms } = await simulate({
    ...twoAds,
    replicates: 8,
    vars: { mean: [1, 2] },
    environment,
    policies: [{ type: 'ucb' }],
  });
  expect(column(arms, 'swept_mean')).toEqual([1, 1, 2, 2]);
  expect(column(arms, 'mean')).toEqual([0, 1, 0, 2]);
});

test('progress rises to the total, and a signal stops the run', async () => {
  const seen = [];
  await simulate(twoAds, { onProgress: (progress) => seen.push(progress) });
  expect(seen.at(-1)).toMatchObject({ rounds: 1.5e6, totalRounds: 1.5e6, cells: 3, totalCells: 3 });

  const stop = new AbortController();
  const endless = simulate(
    { ...twoAds, replicates: 4e9 },
    { signal: stop.signal, onProgress: ({ rounds }) => rounds && stop.abort() },
  );
  await expect(endless).rejects.toMatchObject({ name: 'AbortError' });
  expect((await simulate(twoAds)).summary.numRows).toBe(3);
});

test('a process that has simulated twice ends by itself', () => {
  const script = `import { simulate } from ${JSON.stringify(join(root, 'dist/index.js'))};
    for (const workers of [1, 2, 2]) console.log((await simulate(${JSON.stringify(twoAds)}, { workers })).summary.numRows);`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    encoding: 'utf8',
    timeout: 60_000,
  });
  expect(output).toBe('3\n3\n3\n');
});

test('a dry run counts cells, rounds and bytes', async () => {
  const [estimate, { out }] = [await estimateStudy(mixed), await runStudy(mixed, { out: scratch() })];
  const bytes = Object.keys(digests(out)).reduce((sum, name) => sum + readFileSync(join(out, name)).length, 0);
  expect(estimate).toMatchObject({ cells: 6, rounds: 3 * 230 * 30_011 });
  expect(estimate.outputBytes / bytes).toBeCloseTo(1, 1);
});

describe('precision', () => {
  const study = { ...twoAds, replicates: { precision: 0.02, max: 100_000 } };

  test('a cell stops at the second tight check in a row, with the numbers of a fixed run of that size', async () => {
    const { summary } = await simulate(study);
    for (const [row, trials] of [5, 20].entries()) {
      const { replicates, regret_mean, hit_max } = summary.get(row);
      const fixed = async (count) =>
        (await simulate({ ...twoAds, replicates: count, policies: [{ type: 'etc', trials }] })).summary.get(0);
      const isTight = ({ regret_mean, regret_se }) => 1.96 * regret_se <= 0.02 * regret_mean;
      expect(hit_max).toBe(false);
      expect((await fixed(replicates)).regret_mean).toBeCloseTo(regret_mean, 10);
      expect([await fixed(replicates / 2), await fixed(replicates)].map(isTight)).toEqual([true, true]);
      if (trials === 5) expect(isTight(await fixed(replicates / 4))).toBe(false);
    }
  });

  test('cells that hit max are marked', async () => {
    const { summary } = await simulate({ ...twoAds, replicates: { absolute: 0.15, max: 20_001 } });
    expect(summary.get(0)).toMatchObject({ hit_max: true, replicates: 20_001 });
    expect(summary.get(1).hit_max).toBe(false);
  });
});

describe('comparisons', () => {
  test('the paired error agrees with the differences of single replicates', async () => {
    const policies = [{ type: 'ucb', width: [2, 2.1] }];
    const { comparisons, replicates, summary } = await simulate({ ...twoAds, policies, keep: { replicates: true } });
    const regret = column(replicates, 'regret');
    const [best, other] = comparisons.get(0).rank === 1 ? [0, 1] : [1, 0];
    const differences = Array.from({ length: 5000 }, (_, at) => regret[other * 5000 + at] - regret[best * 5000 + at]);
    const { difference, difference_se, best_cell } = comparisons.get(other);
    expect(best_cell).toBe(best + 1);
    expect(difference).toBeCloseTo(mean(differences), 9);
    // An error from 64 groups is itself uncertain by 1 / sqrt(2 * 63).
    expect(Math.abs(difference_se / (sd(differences) / Math.sqrt(5000)) - 1)).toBeLessThan(4 / Math.sqrt(126));
    expect(difference_se).toBeLessThan(summary.get(0).regret_se);
  });

  test('intervals hold the exact differences for all cells at once, group by group', async () => {
    const seeds = 100;
    const trials = [4, 5, 6, 7, 8, 9, 10, 11];
    // Lattimore and Szepesvári, equation 6.2, for two Gaussian arms a unit apart.
    const exact = trials.map((l) => l + (100 - 2 * l) * normalCdf(-Math.sqrt(l / 2)));
    let misses = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const study = { ...twoAds, seed, replicates: 2000, record: { at: [100] }, policies: [{ type: 'etc', trials }] };
      const rows = (await simulate(study)).comparisons.toArray();
      const truth = (row) => exact[row.cell - 1] - exact[row.best_cell - 1];
      if (rows.some((row) => truth(row) < row.difference_low || truth(row) > row.difference_high)) misses++;
    }
    expect(misses).toBeLessThan(0.05 * seeds + 3 * Math.sqrt(0.05 * 0.95 * seeds));
  });

  test('cells that play alike are tied, whatever their rounding', async () => {
    const policies = [{ type: 'ucb' }, { type: 'ucb', stopping: { rule: 'sequence', after: 1000 } }];
    const environment = { type: 'gaussian', means: [0, 0.2] };
    const { comparisons } = await simulate({ horizon: 1000, replicates: 500, environment, policies });
    expect(column(comparisons, 'difference')).toEqual([0, 0]);
    expect(column(comparisons, 'tied_with_best')).toEqual([true, true]);
  });

  test('cells are compared only within one setting', async () => {
    const rows = (await simulate({ ...twoAds, horizon: [50, 100] })).comparisons.toArray();
    for (const row of rows)
      expect(rows[row.best_cell - 1]).toMatchObject({
        horizon: row.horizon,
        group: row.group,
        rank: 1,
        tied_with_best: true,
      });
    expect(rows.filter((row) => row.trials === 20).map((row) => [row.rank, row.tied_with_best])).toEqual([
      [3, false],
      [3, false],
    ]);
  });
});

describe('a results folder', () => {
  const edited = { ...twoAds, policies: [{ type: 'etc', trials: [2, 5, 20] }] };

  test('is refused to a different study, and with overwrite gives up its unchanged cells', async () => {
    const out = scratch({ 'notes.txt': 'mine' });
    await runStudy({ ...twoAds }, { out });
    const before = digests(out);
    await expect(runStudy(edited, { out })).rejects.toThrow(/different study.*--overwrite/);
    expect(digests(out)).toEqual(before);

    const { run } = await runStudy(edited, { out, overwrite: true });
    expect(run).toMatchObject({ reusedCells: 2, rounds: 500_000 });
    expect(digests(out)).toEqual(digests((await runStudy(edited, { out: scratch() })).out));
    expect(readFileSync(join(out, 'notes.txt'), 'utf8')).toBe('mine');
  });

  test('loses the tables that the new study does not keep', async () => {
    const { out } = await runStudy({ ...twoAds, keep: { traces: 1 } }, { out: scratch() });
    await runStudy(twoAds, { out, overwrite: true });
    expect(existsSync(join(out, 'traces.arrow'))).toBe(false);
  });

  test.each(['summary.arrow', 'traces.arrow', 'run.json'])("never loses someone else's %s", async (name) => {
    const out = scratch({ [name]: '{}' });
    await expect(runStudy(twoAds, { out, overwrite: true })).rejects.toThrow(
      `${name} is damaged or was not written by manyarms`,
    );
    expect(readdirSync(out)).toEqual([name]);
  });

  test('that cannot be made is refused before any work', async () => {
    const out = join(scratch({ file: '' }), 'file', 'results');
    const running = runStudy({ ...twoAds, replicates: 4e9 }, { out });
    await expect(running).rejects.toMatchObject({
      name: 'InputError',
      message: `Cannot write results to ${out}: not a directory`,
    });
  });

  test('is not read when its tables are cut off or come from two studies', async () => {
    const [{ out }, other] = [await runStudy(twoAds, { out: scratch() }), await runStudy(edited, { out: scratch() })];
    const bytes = readFileSync(join(other.out, 'arms.arrow'));
    for (const length of [0, 100, bytes.length - 1]) {
      writeFileSync(join(out, 'arms.arrow'), bytes.subarray(0, length));
      await expect(readResults(out)).rejects.toThrow('arms.arrow is damaged');
    }
    writeFileSync(join(out, 'arms.arrow'), bytes);
    await expect(readResults(out)).rejects.toThrow('different studies');
  });
});
