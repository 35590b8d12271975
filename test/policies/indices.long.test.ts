import { describe, expect, it } from 'vitest';
import { createRandom } from '../reference/random.ts';
import { addReward, emptyView, range } from '../reference/simulate.ts';
import { runCell } from '../support/cells.ts';
import { onBernoulli, onGaussian, SD } from './catalogue.ts';

const TOLERANCE = 1e-6;
const hasIndex = ({ spec, reference }) => spec.type !== 'oracle' && reference(createRandom(1), { K: 2, T: 9 }).index;

/** Replays a replicate's trace: each choice must be a highest plain index, and the index shown must be that index. */
async function replay({ spec, reference }, environment, horizon: number) {
  const K = environment.means.length;
  const { traces } = await runCell({ horizon, replicates: 1, keep: { traces: 1 }, environment, policies: [spec] });
  const [view, { index, warmup = 1 }] = [emptyView(K, horizon), reference(createRandom(1), { K, T: horizon })];
  // IMED plays the lowest.
  const sign = spec.type === 'imed' ? -1 : 1;
  let [shortfall, error] = [0, 0];
  for (const row of range(horizon - 1)) {
    const arm = traces.arm[row] - 1;
    if (row >= warmup * K && row > 0) {
      shortfall = Math.max(shortfall, Math.max(...range(K).map((other) => index(other, view))) - index(arm, view));
    }
    addReward(view, arm, traces.reward[row]);
    const [shown, expected] = [sign * traces.index[row], index(arm, view)];
    if (row >= warmup * K && shown !== expected) error = Math.max(error, Math.abs(shown - expected));
  }
  expect(shortfall).toBeLessThan(TOLERANCE);
  expect(error).toBeLessThan(TOLERANCE);
}

describe.each([
  { title: 'means of 0 and 1', means: [0, 1, 0.9], horizon: 100 },
  { title: 'close arms', means: [0.45, 0.5], horizon: 900 },
  { title: 'many arms', means: range(30).map((arm) => arm / 40), horizon: 300 },
])('index policies follow their formulas on $title', ({ means, horizon }) => {
  it.each(onBernoulli.filter(hasIndex))('Bernoulli $name', (policy) =>
    replay(policy, { type: 'bernoulli', means }, horizon),
  );
  it.each(onGaussian.filter(hasIndex))('Gaussian $name', (policy) =>
    replay(policy, { type: 'gaussian', means, sd: SD }, horizon),
  );
});
