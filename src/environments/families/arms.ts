import { perArm } from '../../choice/reward-model.ts';
import { type Int, type Real, variable, when } from '../../kernel/index.ts';
import { SettingError } from '../../messages/errors.ts';
import type { EnvironmentSetup, Facts, World } from '../../model/environment.ts';
import { narrowInputs } from '../../model/inputs.ts';
import { refined } from '../draws.ts';
import { centreOf } from '../means.ts';
import type { Family, Luck } from './family.ts';

export interface FamilyArm {
  family: Family;
  values: Record<string, unknown>;
}

const UNBOUNDED = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
const ROUND_STREAM = 16;

/** `keyOf` gives the place of an arm's field in the environment. */
export function describeArms(arms: FamilyArm[], keyOf: (arm: number, field: string) => string): Facts {
  const facts = arms.map(({ family, values }, arm) => {
    const fault = family.fault?.(values);
    if (fault) throw new SettingError(`environment.${keyOf(arm, fault[0])}`, fault[1]);
    return family.describe(values);
  });
  const best = facts.reduce((a, b) => (b.mean > a.mean ? b : a));
  const [low, high] = [Math.min, Math.max].map((extreme, end) =>
    facts.map(({ range = UNBOUNDED }) => range[end]).reduce((a, b) => extreme(a, b)),
  );
  const width = best.range ? best.range[1] - best.range[0] : Number.POSITIVE_INFINITY;
  const model = (['bernoulli', 'gaussian'] as const).find((type) => arms.every(({ family }) => family.type === type));
  return {
    arms: arms.length,
    means: facts.map(({ mean }) => mean),
    range: [low, high],
    model,
    sds: model === 'gaussian' ? facts.map(({ spread }) => spread) : undefined,
    spread: facts.reduce((most, { spread }) => Math.max(most, spread), 0),
    centre: centreOf(best.mean, Number.isFinite(width) ? width : best.spread),
    cost: arms.some(({ family }) => family.needs.includes('stream')) ? 15 : 3,
  };
}

function traceLuck(setup: EnvironmentSetup, needs: (keyof Luck)[]): () => Luck {
  const { noise } = setup;
  const stream = setup.stream(ROUND_STREAM);
  const draws = {
    // Two words, since a rare value may matter to the mean.
    uniform: () => refined(noise.uniform(), noise.uniform()),
    normal: setup.normalNoise,
    stream() {
      for (let i = 0; i < stream.state.length; i++) stream.state.set(i, noise.word());
      return stream;
    },
  };
  return () => Object.fromEntries([...new Set(needs)].sort().map((need) => [need, draws[need]()])) as unknown as Luck;
}

/** `families` are all that the arms may have. */
export function traceArms(
  setup: EnvironmentSetup,
  families: readonly Family[],
  armsOf: (parameters: Record<string, unknown>) => FamilyArm[],
): World {
  const { arms } = setup;
  const present = families.filter((family) =>
    setup.fixed(({ parameters }) => armsOf(parameters).some((arm) => arm.family === family)),
  );
  const samplers = present.map((family) => {
    const inputs = narrowInputs(setup, ({ parameters }) =>
      armsOf(parameters).map((arm) => (arm.family === family ? arm.values : undefined)),
    );
    return family.trace({
      ...inputs,
      each: (read) => perArm({ ...inputs, arms }, (own) => own.map((arm) => (arm ? read(arm) : 0))),
    });
  });
  const familyOf = perArm(setup, ({ parameters }) => armsOf(parameters).map(({ family }) => present.indexOf(family)));
  const drawLuck = traceLuck(
    setup,
    present.flatMap(({ needs }) => needs),
  );
  return {
    pull(arm: Int): Real {
      const luck = drawLuck();
      if (samplers.length === 1) return samplers[0](arm, luck);
      const reward = variable(0);
      for (const [i, sample] of samplers.entries()) when(familyOf(arm).eq(i), () => reward.set(sample(arm, luck)));
      return reward.get();
    },
  };
}
