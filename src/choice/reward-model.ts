import { type Int, type Real, real } from '../kernel/index.ts';
import { SettingError } from '../messages/errors.ts';
import type { Rewards } from '../model/environment.ts';
import type { Inputs } from '../model/inputs.ts';
import { parameter, type ValuesOf } from '../model/parameters.ts';

/** The parameters of a policy that assumes a family of rewards. */
export const modelParameters = {
  model: parameter.choice(['bernoulli', 'gaussian'], {
    doc: "The family of rewards that the policy assumes; by default the environment's",
    optional: true,
  }),
  sd: parameter.number({
    doc: "The known standard deviation of a Gaussian model; by default the environment's",
    optional: true,
    min: 0,
    max: 1e100,
  }),
};

export interface ModelSetting {
  parameters: ValuesOf<typeof modelParameters>;
  rewards: Rewards;
}

export const modelOf = ({ parameters, rewards }: ModelSetting) => parameters.model ?? rewards.model;

/** Refuses rewards outside [0, 1], for a policy whose maths needs them there. */
export function checkUnitRewards({ range }: Rewards, key: string, fix: string): void {
  if (range && range[0] >= 0 && range[1] <= 1) return;
  const given = range?.every(Number.isFinite) ? `lie in [${range.join(', ')}]` : 'are unbounded';
  throw new SettingError(key, `this policy needs rewards in [0, 1], but the environment's ${given}; ${fix}`);
}

export function checkModel(setting: ModelSetting): void {
  const { parameters, rewards } = setting;
  const model = modelOf(setting);
  if (!model) {
    const fix = 'set model: bernoulli for rewards in [0, 1], or model: gaussian with an sd';
    throw new SettingError('policy.model', `the environment has no matching reward model; ${fix}`);
  }
  if (model === 'bernoulli') {
    checkUnitRewards(rewards, 'policy.model', 'set model: gaussian with an sd');
    if (parameters.sd !== undefined) throw new SettingError('policy.sd', 'only model: gaussian takes an sd');
  } else if (parameters.sd === undefined && !rewards.sds) {
    throw new SettingError('policy.sd', 'model: gaussian needs an sd, and the environment gives none');
  }
}

/** A number for each arm, which costs no lookup when all are the same. */
export function perArm<Setting>(
  { arms, fixed, input, table }: Inputs<Setting> & { arms: number },
  read: (setting: Setting) => readonly number[],
): (arm: Int) => Real {
  if (fixed((setting) => read(setting).every((value, _, [first]) => value === first))) {
    // Multiplying by a known 1 costs nothing.
    const common = fixed((setting) => read(setting)[0] === 1) ? real(1) : input((setting) => read(setting)[0]);
    return () => common;
  }
  const values = table(arms, read);
  return (arm) => values.get(arm);
}

/** The standard deviation that a Gaussian model assumes for each arm. */
export const knownSd = (setup: Inputs<ModelSetting> & { arms: number }): ((arm: Int) => Real) =>
  perArm(setup, ({ parameters: { sd }, rewards }) => (sd === undefined ? (rewards.sds as number[]) : [sd]));
