import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** The hash of each Arrow file in a folder. */
export function digests(folder: string) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.arrow'));
  if (names.length < 5) throw new Error(`${folder} holds only ${names}`);
  const digest = (name) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return Object.fromEntries(names.map((name) => [name, digest(name)]));
}

export const column = (table, name: string) => [...table.getChild(name)];

export async function until(condition: () => unknown) {
  while (!condition()) await sleep(2);
}

export const twoAds = {
  horizon: 100,
  replicates: 5000,
  environment: { type: 'gaussian', means: [6, 5] },
  policies: [{ type: 'etc', trials: [5, 20] }, { type: 'ucb' }],
};

/** Many blocks, a last one that is not full, and rows of single replicates. */
export const mixed = {
  ...twoAds,
  horizon: [30, 200],
  policies: [{ type: 'etc', trials: [3, 9] }, { type: 'ucb' }],
  replicates: 30_011,
  keep: { traces: 3, replicates: true },
};

/** Cells that skip rounds: on a leader, by thinning, in batches, and after a commitment or a stop. */
export const leaping = {
  horizon: 200_000,
  replicates: 1500,
  record: { points: 8 },
  environment: { type: 'bernoulli', means: [0.9, 0.1] },
  feedback: [{}, { batch: 10_000, delay: 15_000 }],
  keep: { replicates: true, traces: 0 },
  policies: [
    'ucb1',
    'thompson',
    { type: 'etc', trials: 20 },
    { type: 'uniform', stopping: { rule: 'posterior', every: 10_000 } },
  ],
};
