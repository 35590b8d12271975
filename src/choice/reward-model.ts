import type { Int, Real } from '../kernel/index.ts';
import { SettingError } from '../messages/errors.ts';
import type { Rewards } from '../model/facts.ts';
import { type Inputs, perArm } from '../model/inputs.ts';
import { parameter, type ValuesOf } from '../model/parameters.ts';
import { checkUnitRewards } from './scale.ts';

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

export interface ModelCell {
  parameters: ValuesOf<typeof modelParameters>;
  rewards: Rewards;
}

export const modelOf = ({ parameters, rewards }: ModelCell) => parameters.model ?? rewards.model;

export function checkModel(cell: ModelCell): void {
  const { parameters, rewards } = cell;
  const model = modelOf(cell);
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

/** The standard deviation that a Gaussian model assumes for each arm. */
export const knownSd = (setup: Inputs<ModelCell> & { arms: number }): ((arm: Int) => Real) =>
  perArm(setup, ({ parameters: { sd }, rewards }) => (sd === undefined ? (rewards.sds as number[]) : [sd]));
