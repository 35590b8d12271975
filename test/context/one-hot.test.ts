import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCell } from '../support/cells.ts';
import { LATE, UNEVEN } from './support.ts';

const options = { directory: join(import.meta.dirname, 'modules') };

async function replicatesOf(policy, parameters, feedback = {}) {
  const environment = { module: './users.ts', parameters };
  const study = { horizon: 300, replicates: 12, keep: { replicates: true }, feedback, environment, policies: [policy] };
  return (await runCell(study, options)).replicates;
}

test.each([
  [{ type: 'linucb', ridge: 0.3 }, 15, {}],
  [{ type: 'linucb' }, 1, LATE],
  [{ type: 'linear-thompson' }, 4, UNEVEN],
  [{ type: 'linear-epsilon-greedy' }, 2, {}],
  [{ type: 'logistic-thompson', ridge: 0.1 }, 15, LATE],
])('%j on %i one-hot features has the replicates of the full regression: %j', async (policy, kinds, feedback) => {
  const full = await replicatesOf(policy, { kinds, declared: false }, feedback);
  expect(new Set(full.regret).size).toBeGreaterThan(1);
  expect(await replicatesOf(policy, { kinds }, feedback)).toEqual(full);
});

test('a module whose context is not one-hot as it says is stopped', async () => {
  await expect(replicatesOf({ type: 'linucb' }, { kinds: 3, height: 2 })).rejects.toThrow(/one-hot/);
});
