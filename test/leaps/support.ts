import { expect } from 'vitest';
import { runBlock } from '../../src/engine/block.ts';
import { epochsOf } from '../../src/engine/epochs.ts';
import { mergeTallies, planCell } from '../../src/engine/index.ts';
import { simulationFor } from '../../src/engine/kernels.ts';
import { openCell } from '../../src/engine/open.ts';
import { loadStudy } from '../../src/study/index.ts';

/** So many comparisons are made that four standard errors would fail by chance. */
export const ERRORS = 4.7;

/** How a spec's one cell skips rounds: from which round its policy leaps, and whether replicates can be parked. */
export async function leapsOf(spec) {
  const { cells, resources } = await loadStudy({ replicates: 1, ...spec });
  const opened = await openCell(cells[0].cell, resources);
  const { leaps } = (await simulationFor(opened)).simulation;
  return { after: leaps?.planOf?.(epochsOf(opened)[0]).after, parks: leaps?.parkedAt !== undefined };
}

async function run(cell, resources, replicates: number) {
  const plan = await planCell(cell, resources);
  const [tallies, finals] = [[], []];
  // The spread of many small blocks gives every column a standard error, whatever it measures.
  const size = replicates / 64;
  for (let first = 0; first < replicates; first += size) {
    const { tally } = await runBlock(cell, resources, first, size);
    finals.push(plan.tabulate(tally));
    tallies.push(tally);
  }
  return { blocks: finals, whole: plan.tabulate(tallies.reduce(mergeTallies)) };
}

function meanAndError(values: number[]) {
  const known = values.filter(Number.isFinite);
  const mean = known.reduce((a, b) => a + b, 0) / known.length;
  const variance = known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (known.length - 1);
  return { mean, se: Math.sqrt(variance / known.length), count: known.length };
}

/**
 * Holds every number of every table, over 64 blocks, against the same from the round-by-round path on another seed.
 * It returns the relative standard error of the difference in final regret.
 */
export async function expectSameAsRoundByRound(spec, replicates: number): Promise<number> {
  const { after, parks } = await leapsOf(spec);
  expect(after !== undefined || parks, 'the cell leaps').toBe(true);
  const { cells, resources } = await loadStudy({ replicates, ...spec });
  const leaping = await run(cells[0].cell, resources, replicates);
  const plain = await run({ ...cells[0].cell, seed: 2, roundByRound: true }, resources, replicates);
  const apart: string[] = [];
  for (const [table, columns] of Object.entries(plain.whole)) {
    for (const [name, column] of Object.entries(columns)) {
      if (typeof column[0] !== 'number' || name.endsWith('_se')) continue;
      for (let row = 0; row < column.length; row++) {
        const [a, b] = [leaping, plain].map(({ blocks }) =>
          meanAndError(blocks.map((block) => block[table][name][row])),
        );
        if (a.count < 32 && b.count < 32) continue;
        // An outcome that is rare enough may be missed by one side altogether.
        const slack = 1e-9 * Math.abs(b.mean) + (/rate|coverage/.test(name) ? 3 / replicates : 1e-12);
        if (Math.abs(a.mean - b.mean) <= ERRORS * Math.hypot(a.se, b.se) + slack) continue;
        apart.push(`${table}.${name}[${row}]: ${a.mean} ± ${a.se} against ${b.mean} ± ${b.se}`);
      }
    }
  }
  expect(apart).toEqual([]);
  const [a, b] = [leaping, plain].map(({ whole }) => whole.summary);
  return Math.hypot(a.regret_se[0], b.regret_se[0]) / b.regret_mean[0];
}
