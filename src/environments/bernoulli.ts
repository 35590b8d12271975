import { defineEnvironment, type EnvironmentSetup } from '../model/environment.ts';
import { changeParameters, describeChanges, traceChanges } from './changing/index.ts';
import { coinSpread, mentionsRare, traceCoin } from './draws.ts';
import { describeMeans, meansParameter, traceMeans } from './means.ts';
import { checkedNames, namesParameter } from './names.ts';

const UNIT = [0, 1] as const;

export default defineEnvironment({
  type: 'bernoulli',
  summary: "A reward of 1 with the arm's mean as its probability, else 0",
  parameters: { means: meansParameter(...UNIT), ...namesParameter, ...changeParameters },
  describe({ parameters }) {
    const { arms, means } = describeMeans(parameters.means, UNIT);
    const names = checkedNames(parameters.names, arms);
    const spread = coinSpread(means ?? [0.5]);
    return describeChanges(parameters, { arms, means, names, model: 'bernoulli', range: UNIT, spread });
  },
  trace(setup) {
    const general = setup as unknown as EnvironmentSetup;
    const means = traceChanges(general, traceMeans(general));
    const toss = traceCoin(
      setup,
      setup.fixed(({ parameters }) => mentionsRare(parameters)),
    );
    return { ...means, pull: (_arm, _round, mean) => toss(mean) };
  },
});
