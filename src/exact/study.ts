import { InputError } from '../messages/errors.ts';
import type { Cell } from '../model/cell.ts';
import type { Scalar } from '../model/study.ts';
import { isImmediate } from '../model/timing.ts';
import { type LoadOptions, loadStudy, type Spec } from '../study/index.ts';
import { type EtcProblem, type EtcRegret, type ExactEtc, exactEtcOf } from './etc.ts';

/** One environment and horizon of a study. */
export interface ExactCase {
  environment: string;
  horizon: number;
  order: NonNullable<EtcProblem['order']>;
  /** Its place on the axes that vary the setting. */
  coordinates: Record<string, Scalar>;
  /** For the trials of the study's `etc` policies or, if it has none, for a spread of trials. */
  regrets: EtcRegret[];
  best: EtcRegret;
  etc: ExactEtc;
}

const SPREAD = 20;

/** The exact regret of explore-then-commit in each environment and horizon of a study. */
export async function exactStudy(
  spec: string | Spec,
  options: LoadOptions & Pick<EtcProblem, 'order'> = {},
): Promise<ExactCase[]> {
  const { cells, axes } = await loadStudy(spec, options);
  const etcCells = cells.filter(({ cell }) => cell.policy.type === 'etc');
  const cases = new Map<string, Omit<ExactCase, 'regrets' | 'best'> & { trials: Set<number> }>();
  for (const { cell, policy, environment, coordinates } of etcCells.length ? etcCells : cells) {
    const own = cell.policy.type === 'etc' ? cell.policy.parameters : {};
    const order = options.order ?? (own.order === 'cycle' ? 'cycle' : 'block');
    const setting = axes.flatMap(({ name, scope }, index) =>
      scope === 'setting' && coordinates[index] !== null ? [[name, coordinates[index]]] : [],
    );
    const obstacle = obstacleIn(cell);
    if (obstacle) throw new InputError(`${policy}: the exact regret is known only without ${obstacle}`);
    const id = JSON.stringify([environment, order, setting]);
    let found = cases.get(id);
    if (!found) {
      const { horizon } = cell;
      const etc = exactEtcOf(cell.environment, horizon, order);
      if (!etc) {
        const needs = 'gaussian or bernoulli arms with fixed means, and a round for each arm';
        throw new InputError(`${environment}: the exact regret needs ${needs}`);
      }
      found = { environment, horizon, order, coordinates: Object.fromEntries(setting), etc, trials: new Set() };
      cases.set(id, found);
    }
    if (own.trials) found.trials.add(Number(own.trials));
  }
  return [...cases.values()].map(({ trials, ...found }) => {
    const best = found.etc.best();
    const wanted = trials.size ? [...trials] : spread(Math.min(found.etc.maxTrials, Math.max(SPREAD, 4 * best.trials)));
    return { ...found, regrets: wanted.map(found.etc.final), best };
  });
}

function obstacleIn({ feedback, policy }: Cell): string | undefined {
  if (!isImmediate(feedback)) return 'batches or delays';
  return policy.type === 'etc' ? Object.entries(policy.options).find(([, value]) => value)?.[0] : undefined;
}

function spread(most: number): number[] {
  const step = Math.ceil(most / SPREAD);
  return Array.from({ length: Math.floor(most / step) }, (_, index) => (index + 1) * step);
}
