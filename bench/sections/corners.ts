import { agreement, type Filter, printTable, speedUp, timePeer, timeProduct, type Workload } from '../measure.ts';

const spaced = (arms: number, low: number, high: number) =>
  Array.from({ length: arms }, (_, arm) => low + ((high - low) * arm) / (arms - 1));

/** With close means no arm leads for long, and with one far ahead nothing else comes near. */
const environmentsOf = (arms: number) => ({
  'gaussian close': { type: 'gaussian', means: spaced(arms, 0, 0.2) },
  'gaussian spread': { type: 'gaussian', means: spaced(arms, 0, 1) },
  'gaussian one ahead': { type: 'gaussian', means: [...spaced(arms - 1, 0, 0.2), 1.2] },
  'bernoulli close': { type: 'bernoulli', means: spaced(arms, 0.45, 0.55) },
  'bernoulli spread': { type: 'bernoulli', means: spaced(arms, 0.1, 0.5) },
  'bernoulli one ahead': { type: 'bernoulli', means: [...spaced(arms - 1, 0.1, 0.3), 0.7] },
});

const stopping = { rule: 'posterior', threshold: 0.95, every: 1 };

/** Policies beside their plain kin, and how many times as long they may take. */
const PAIRS = [
  { name: 'top-two', policy: { type: 'top-two' }, plain: 'thompson', arms: 100, horizon: 10_000, target: 4 },
  { name: 'gradient', policy: { type: 'gradient' }, plain: 'softmax', arms: 100, horizon: 10_000, target: 4 },
  { name: 'stopping', policy: { type: 'thompson', stopping }, plain: 'thompson', arms: 10, horizon: 2000, target: 5 },
];

async function besidePlain(wanted: Filter): Promise<void> {
  const rows = [];
  for (const { name, policy, plain, arms, horizon, target } of PAIRS) {
    for (const [shape, environment] of Object.entries(environmentsOf(arms))) {
      if (!wanted(`${name} ${shape}`)) continue;
      const time = async (entry: Workload['policies'][number]) =>
        (await timeProduct({ horizon, environment, policies: [entry] })).nanoseconds;
      const [ours, theirs] = [await time(policy), await time({ type: plain })];
      rows.push([`${name} ${shape}`, arms, ours, plain, theirs, ours / theirs, target]);
    }
  }
  const header = ['Case', 'Arms', 'Time', 'Beside', 'Its time', 'Times as long', 'At most'];
  printTable('Nanoseconds a round beside a plainer policy', header, rows);
}

async function underDelays(wanted: Filter): Promise<void> {
  const rows = [];
  for (const type of ['kl-ucb', 'bayes-ucb'].filter((name) => wanted(`${name} delay`))) {
    for (const arms of [2, 10, 100]) {
      const environment = environmentsOf(arms)['bernoulli spread'];
      const time = async (delay: unknown) =>
        (
          await timeProduct(
            { horizon: 10_000, environment, feedback: { delay }, policies: [{ type }] },
            { seconds: 0.3 },
          )
        ).nanoseconds;
      const [plain, short, long] = [
        await time(0),
        await time({ draw: 'geometric', mean: 10 }),
        await time({ draw: 'geometric', mean: 100 }),
      ];
      rows.push([type, arms, plain, short, long, short / plain, long / plain]);
    }
  }
  const header = ['Policy', 'Arms', 'No delay', 'Mean 10', 'Mean 100', 'Times as long at 10', 'At 100'];
  printTable('Nanoseconds a round under a geometric delay, which may take three times as long', header, rows);
}

async function onSegments(wanted: Filter): Promise<void> {
  const means = spaced(10, 0.1, 0.82);
  const segments = Array.from({ length: 50 }, (_, s) => ({ means: means.map((_, arm) => means[(7 * arm + s) % 10]) }));
  const rows = [];
  for (const type of ['linucb', 'logistic-thompson'].filter((name) => wanted(`${name} segments`))) {
    const spec = { horizon: 10_000, environment: { type: 'segments', segments }, policies: [{ type }] };
    const numba = timePeer('numba', [spec]).get(spec);
    const ours = await timeProduct(spec, { seconds: 1.5 });
    rows.push([type, ours.nanoseconds, numba?.nanoseconds, speedUp(ours, numba), agreement(ours, numba)]);
  }
  const header = ['Policy', 'manyarms', 'Numba', 'Speed-up', 'Regret differs by'];
  printTable('Nanoseconds a round on 50 segments and 10 arms', header, rows);
}

/** Cases that would be far slower than their neighbours without a shortcut of their own. */
export async function corners(wanted: Filter): Promise<void> {
  await besidePlain(wanted);
  await underDelays(wanted);
  await onSegments(wanted);
}
