import { perArm } from '../choice/reward-model.ts';
import { SettingError } from '../messages/errors.ts';
import { defineEnvironment, type EnvironmentSetup } from '../model/environment.ts';
import { parameter } from '../model/parameters.ts';
import { changeParameters, describeChanges, traceChanges } from './changing/index.ts';
import { centreOf, describeMeans, LARGEST, meansParameter, traceMeans } from './means.ts';
import { checkedNames, checkLength, namesParameter } from './names.ts';

const sd = parameter.number({ doc: 'A standard deviation', min: 0, max: LARGEST });

export default defineEnvironment({
  type: 'gaussian',
  summary: 'Normal rewards, never clipped',
  parameters: {
    means: meansParameter(-LARGEST, LARGEST),
    sd: parameter.number({
      doc: "Every arm's standard deviation; 1 unless `sds` is given",
      optional: true,
      min: 0,
      max: LARGEST,
    }),
    sds: parameter.list(sd, { doc: 'A standard deviation for each arm', optional: true }),
    ...namesParameter,
    ...changeParameters,
  },
  describe({ parameters }) {
    const { arms, means, typical } = describeMeans(parameters.means);
    const { sd, sds } = parameters;
    if (sds && sd !== undefined) throw new SettingError('environment.sds', 'give sd or sds, not both');
    checkLength('sds', sds, arms);
    const names = checkedNames(parameters.names, arms);
    const spreads = sds ?? Array<number>(arms).fill(sd ?? 1);
    const spread = spreads.reduce((a, b) => Math.max(a, b));
    const centre = centreOf(typical, spreads[0]);
    return describeChanges(parameters, { arms, means, names, model: 'gaussian', sds: spreads, spread, centre });
  },
  trace(setup) {
    const general = setup as unknown as EnvironmentSetup;
    const means = traceChanges(general, traceMeans(general));
    const sdOf = perArm(setup, ({ parameters }) => parameters.sds ?? [parameters.sd ?? 1]);
    return {
      ...means,
      pull(arm, _round, mean) {
        const noise = setup.normalNoise();
        return mean.add(sdOf(arm).mul(noise));
      },
    };
  },
});
