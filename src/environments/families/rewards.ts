import { variable, when } from '../../kernel/index.ts';
import type { Environment, EnvironmentSetup } from '../../model/environment.ts';
import type { Rewards } from '../../model/facts.ts';
import { narrowInputs, perArm } from '../../model/inputs.ts';
import type { Parameters, ValuesOf } from '../../model/parameters.ts';
import { extent, type Interval, UNBOUNDED } from '../magnitude.ts';
import { FAMILIES } from './catalogue.ts';
import type { FamilyArm } from './family.ts';
import { traceNoise } from './noise.ts';

/** Where an arm's mean lies. */
export interface Whereabouts {
  /** It is never outside these. */
  bounds: Interval;
  /** Values that it has or typically comes near. */
  typical: readonly number[];
}

/** What a policy may know of these arms' rewards. */
export function describeRewards(arms: readonly FamilyArm[], whereIs: (arm: number) => Whereabouts): Rewards {
  const ends: number[] = [];
  const sds = arms.map(({ family, values }, arm) => {
    const { bounds, typical } = whereIs(arm);
    ends.push(...bounds.map((mean, end) => (family.rangeAt?.(values, mean) ?? UNBOUNDED)[end]));
    return typical.reduce((most, mean) => Math.max(most, family.sdAt(values, mean)), 0);
  });
  const range = extent(ends);
  const model = (['bernoulli', 'gaussian'] as const).find((type) => arms.every(({ family }) => family.type === type));
  return {
    arms: arms.length,
    range: range.some(Number.isFinite) ? range : undefined,
    model,
    sds: model === 'gaussian' ? sds : undefined,
    spread: extent(sds)[1],
  };
}

/** The `pull` of an environment with these arms. */
export function tracePull<P extends Parameters>(
  setup: EnvironmentSetup<P>,
  armsOf: (parameters: ValuesOf<P>) => readonly FamilyArm[],
  moves: (parameters: ValuesOf<P>) => boolean = () => true,
): Environment['pull'] {
  const { arms } = setup;
  const inputs = narrowInputs(setup, ({ parameters }) => armsOf(parameters));
  const families = FAMILIES.filter((family) => inputs.fixed((all) => all.some((arm) => arm.family === family)));
  const samplers = families.map((family) => {
    const own = narrowInputs(inputs, (all) => all.map((arm) => (arm.family === family ? arm.values : undefined)));
    return family.trace({
      ...own,
      each: (read) => perArm({ ...own, arms }, (all) => all.map((values) => (values ? read(values) : 0))),
      moves: () => setup.fixed(({ parameters }) => moves(parameters)),
    });
  });
  const drawNoise = traceNoise(
    setup,
    families.flatMap(({ needs }) => needs),
  );
  if (samplers.length === 1) return (arm, _round, mean) => samplers[0](arm, mean, drawNoise());

  const familyOf = perArm({ ...inputs, arms }, (all) => all.map(({ family }) => families.indexOf(family)));
  return (arm, _round, mean) => {
    const [noise, reward] = [drawNoise(), variable(0)];
    for (const [i, sample] of samplers.entries()) when(familyOf(arm).eq(i), () => reward.set(sample(arm, mean, noise)));
    return reward.get();
  };
}
