import { type Filter, printTable, runPeer, specFile, timeProduct, type Workload, workload } from '../measure.ts';

const inBatches = (means: number[], batch: number, batches: number, more: object = {}, delay?: object): Workload => ({
  horizon: batch * batches,
  environment: { type: 'bernoulli', means },
  feedback: { batch, delay },
  policies: [{ type: 'thompson', ...more }],
});
const rising = (arms: number, low: number, step: number) => Array.from({ length: arms }, (_, arm) => low + arm * step);
const lateBy = (batch: number, weights: number[]) => ({ values: weights.map((_, days) => days * batch), weights });

const BATCHED: Record<string, () => Workload> = {
  'daily-thompson': () => workload('daily-thompson'),
  '2 arms, 28 batches of 3,000': () => inBatches([0.05, 0.055], 3000, 28),
  '2 arms, 60 batches of 250': () => inBatches([0.2, 0.23], 250, 60),
  '2 arms, 3 batches of 50,000': () => inBatches([0.02, 0.021], 50_000, 3),
  '2 arms, 14 batches of 20,000, late': () => inBatches([0.1, 0.103], 20_000, 14, {}, lateBy(20_000, [6, 3, 1])),
  '3 arms, 21 batches of 1,000, a floor': () => inBatches([0.1, 0.11, 0.12], 1000, 21, { floor: 0.05 }),
  '6 arms, 40 batches of 100': () => inBatches(rising(6, 0.3, 0.01), 100, 40),
  '8 arms, 10 batches of 100,000': () => inBatches(rising(8, 0.004, 0.0001), 100_000, 10),
  '30 arms, 7 batches of 10,000': () => inBatches(rising(30, 0.05, 0.001), 10_000, 7),
};

const microseconds = async (spec: Workload, seconds: number) => {
  const { nanoseconds, regrets } = await timeProduct(spec, { seconds });
  return { time: (nanoseconds * spec.horizon) / 1000, regret: regrets[0].mean };
};

async function besideDaily(wanted: Filter): Promise<void> {
  const rows = [];
  for (const [name, make] of Object.entries(BATCHED).filter(([name]) => wanted(name))) {
    const [peer] = runPeer('numba_daily.py', [specFile(make())]);
    const ours = await microseconds(make(), 0.7);
    rows.push([name, ours.time, peer.us_per_replicate, peer.us_per_replicate / ours.time, ours.regret, peer.regret]);
  }
  const header = ['Thompson on', 'manyarms', 'Numba', 'Speed-up', 'Regret', "Numba's, with normal posteriors"];
  printTable('Microseconds a replicate, in batches', header, rows);
}

const ENVIRONMENTS = {
  'two ads': { type: 'gaussian', means: [6, 5] },
  '3 coins': { type: 'bernoulli', means: [0.85, 0.25, 0.15] },
};
const POLICIES = [
  { type: 'etc', trials: 200 },
  ...['greedy', 'ucb', 'ucb1', 'moss', 'kl-ucb', 'thompson'].map((type) => ({ type })),
  { type: 'index', formula: 'mean + (log(t) / n)^0.6' },
];

async function overHorizons(wanted: Filter): Promise<void> {
  const rows = [];
  for (const policy of POLICIES) {
    for (const [name, environment] of Object.entries(ENVIRONMENTS)) {
      if (!wanted(`${policy.type} ${name}`)) continue;
      const times = [];
      for (const horizon of [1e5, 1e7, 1e9]) {
        const spec = { horizon, environment, policies: [policy], record: { points: 50, scale: 'log' } };
        times.push((await microseconds(spec, 0.2)).time);
      }
      rows.push([policy.type, name, ...times, times[2] / times[0]]);
    }
  }
  printTable('Microseconds a replicate, by horizon', ['Policy', 'Arms', '1e5', '1e7', '1e9', '1e9 over 1e5'], rows);
}

/** Studies whose time should follow their decisions, and not their rounds. */
export async function leaps(wanted: Filter): Promise<void> {
  await besideDaily(wanted);
  await overHorizons(wanted);
}
