import { expectAgreement } from '../reference/agreement.ts';
import * as worlds from '../reference/environments.ts';
import { simulateReference } from '../reference/simulate.ts';
import { runCell } from '../support/cells.ts';
import { SD } from './catalogue.ts';

/**
 * Expects the engine's regret to agree with the reference's at a quarter, half and all of the horizon, since the curves
 * of different policies may cross near any one round. The engine runs eight times the reference's `replicates`.
 */
export async function compareWithReference({ spec, reference }, type: 'bernoulli' | 'gaussian', design) {
  const { means, horizon, replicates, feedback } = design;
  const checkpoints = [horizon / 4, horizon / 2, horizon];
  const shared = { horizon, feedback };
  const world = type === 'gaussian' ? worlds.gaussian(means, SD) : worlds.bernoulli(means);
  const expected = simulateReference({ ...shared, replicates, checkpoints, environment: world, policy: reference });
  const { curves } = await runCell({
    ...shared,
    replicates: 8 * replicates,
    record: { at: checkpoints },
    environment: { type, means, ...(type === 'gaussian' && { sd: SD }) },
    policies: [spec],
  });
  checkpoints.forEach((round, point) => {
    const regret = { mean: curves.regret_mean[point], se: curves.regret_se[point] };
    expectAgreement(regret, expected.regretCurve[point], { label: `regret by round ${round}` });
  });
}
