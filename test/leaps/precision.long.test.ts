import { expect, it } from 'vitest';
import { STUDIES } from './studies.ts';
import { ERRORS, expectSameAsRoundByRound } from './support.ts';

it.each([
  ['Thompson under a fixed delay', 160_000, {}],
  ['Thompson with a prior, a floor and a burn-in', 64_000, {}],
  ['top-two behind a clear leader, with a floor', 6400, {}],
  ['ucb1 in batches, with ties', 32_000, {}],
  ['a calibrated split', 6400, {}],
  ['successive elimination', 96_000, {}],
  ['ucb1 on coins', 128_000, { horizon: 30_000 }],
  ['Beta Thompson', 192_000, { horizon: 20_000 }],
])('%s gives what its rounds would, where an error of 0.5% would show', async (name, replicates, change) => {
  const error = await expectSameAsRoundByRound({ ...STUDIES[name], ...change }, replicates);
  expect(ERRORS * error).toBeLessThan(0.005);
});
