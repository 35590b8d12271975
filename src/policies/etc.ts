import {
  definePolicy,
  FOR_GOOD,
  highest,
  IN_TURN,
  inStretches,
  int,
  laneArray,
  parameter,
  SettingError,
  select,
  when,
} from '../authoring.ts';

export default definePolicy({
  type: 'etc',
  summary: 'Explore, then commit: `trials` plays of each arm, then the best mean for good',
  source: 'Lattimore and Szepesvári (2020), Bandit Algorithms, chapter 6',
  parameters: {
    trials: parameter.integer({ doc: 'Plays of each arm before committing', min: 1 }),
    order: parameter.choice(['block', 'cycle'], {
      doc: 'All the trials of one arm in a row, or the arms in turn',
      default: 'block',
    }),
  },
  warmup: 0,
  cost: 0,
  check({ parameters: { trials }, arms, horizon, options: { warmup = 0 } }) {
    if ((trials + warmup) * arms <= horizon) return;
    const needs = `${trials} trials${warmup ? ` after a warm-up of ${warmup}` : ''} of ${arms} arms take ${(trials + warmup) * arms} rounds`;
    throw new SettingError('policy.trials', `${needs}, but the horizon is ${horizon}`);
  },
  trace(setup) {
    const { arms, parameters, statistics } = setup;
    const trials = parameters.trials.int();
    const committed = laneArray(1, 'int');
    return {
      start: () => committed.set(0, -1),
      choose: inStretches(setup, ({ step, stillFor }) => {
        const [exploring, block] = [step.lt(trials.mul(arms)), step.div(trials)];
        when(exploring.not(), () =>
          when(statistics.unseen().eq(0), () =>
            committed.set(
              0,
              highest(setup, (arm) => statistics.of(arm).mean),
            ),
          ),
        );
        const trial =
          parameters.order === 'block' ? [block, block.add(1).mul(trials)] : [int(IN_TURN), trials.mul(arms)];
        // While it waits for late rewards, the arms go on in turn.
        const waiting = committed.get().lt(0);
        return {
          arm: select(exploring, trial[0], select(waiting, int(IN_TURN), committed.get())),
          until: select(exploring, trial[1], select(waiting, step.add(stillFor), FOR_GOOD)),
        };
      }),
      committed: () => committed.get(),
    };
  },
});
