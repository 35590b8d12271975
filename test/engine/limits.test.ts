import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/messages/errors.ts';
import { loadStudy } from '../../src/study/index.ts';
import { range } from '../reference/simulate.ts';
import { runCell } from '../support/cells.ts';

const STUDY = {
  horizon: 100,
  replicates: 5,
  environment: { type: 'gaussian', means: [1, 0] },
  policies: [{ type: 'ucb' }],
};

describe('record', () => {
  it.each([
    ['all', range(100).map((i) => i + 1)],
    [{ every: 30 }, [30, 60, 90, 100]],
    [{ every: 50 }, [50, 100]],
    [{ every: 1000 }, [100]],
    [{ points: 4 }, [25, 50, 75, 100]],
    [{ points: 3, scale: 'log' }, [1, 10, 100]],
    [{ points: 1000, scale: 'linear' }, range(100).map((i) => i + 1)],
    [{ at: [70, 3, 3, 500] }, [3, 70, 100]],
  ])('%j keeps its rounds of the whole curve', async (record, rounds) => {
    const [whole, { curves }] = [await runCell(STUDY), await runCell({ ...STUDY, record })];
    expect([...curves.t]).toEqual(rounds);
    for (const name of Object.keys(curves)) {
      expect([...curves[name]], name).toEqual(rounds.map((t) => whole.curves[name][t - 1]));
    }
  });

  it.each([10_000, 10_001, 49_999, 50_000, 1_000_003])(
    'by default keeps at most 10,000 of %i rounds',
    async (horizon) => {
      const environment = { type: 'gaussian', means: [1, 0], sd: 0 };
      const { curves } = await runCell({ horizon, replicates: 1, environment, policies: [{ type: 'oracle' }] });
      expect(curves.t.length).toBeLessThanOrEqual(10_000);
      expect([...curves.t.slice(0, 300), curves.t.at(-1)]).toEqual([...range(300).map((i) => i + 1), horizon]);
      expect(curves.t.every((t, i) => i === 0 || t > curves.t[i - 1])).toBe(true);
      expect(curves.reward_mean).toEqual(curves.t);
    },
  );
});

it.each([2 ** 17 - 1, 2 ** 17])(
  'an index is right at the last of %i rounds, where tables of counts end',
  async (horizon) => {
    const environment = { type: 'bernoulli', means: [1] };
    const { traces } = await runCell({ ...STUDY, horizon, replicates: 1, keep: { traces: 1 }, environment });
    expect(traces.index.at(-1)).toBeCloseTo(1 + 2 / Math.sqrt(horizon), 14);
  },
);

it.each([{ batch: 1e12 }, { delay: 1e12 }, { delay: { values: [1e12] } }, { batch: 101, delay: { values: [0] } }])(
  'a policy learns nothing when feedback is %j',
  async (feedback) => {
    const { traces } = await runCell({ ...STUDY, feedback, keep: { traces: 5 } });
    expect(new Set(traces.mean)).toEqual(new Set([Number.NaN]));
    expect(new Set(traces.arm)).toEqual(new Set([1, 2]));
  },
);

it.each([
  [{ horizon: 2e9 + 1 }, /horizon.*from 1 to 2e9/],
  [{ environment: { type: 'gaussian', means: { draw: 'normal', arms: 100_001 } } }, /arms.*100,?000/],
  [{ horizon: 1e6 + 1, record: 'all' }, /record.*the limit is 1,?000,?000/],
  [{ horizon: 1e7 + 1, keep: { traces: 1 } }, /keep\.traces.*too many/],
  [{ horizon: 1e6, replicates: 101, keep: { traces: 101 } }, /keep\.traces.*too many/],
  [{ horizon: 1e9, feedback: { delay: 1e8 } }, /one replicate needs \d+ MB.*shorter batch, delay/],
])('%j is refused with its cause', async (change, message) => {
  const error = await runCell({ ...STUDY, ...change }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

it.each([
  // 2^25 places of 32 bytes.
  [{ delay: [0, { draw: 'geometric', mean: 1e6 }] }, /^feedback\.delay.*needs 1074 MB, and the limit is 268 MB/],
  [{ batch: [1, 2e7], delay: 1 }, /^feedback\.batch.*needs \d+ MB/],
])('feedback %j is refused at its key before any cell runs', (feedback, message) =>
  expect(loadStudy({ ...STUDY, horizon: 2e7, feedback, policies: ['exp3'] })).rejects.toThrow(message),
);

it('the longest formula is compiled and is right', async () => {
  const terms = Math.floor(2000 / 4);
  const policies = [{ type: 'index', formula: Array(terms).fill('t/n').join('+') }];
  const { traces } = await runCell({
    ...STUDY,
    environment: { type: 'gaussian', means: [0] },
    keep: { traces: 1 },
    policies,
  });
  expect(traces.index.at(-1)).toBeCloseTo(terms, 9);
});
