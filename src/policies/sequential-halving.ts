import {
  ceil,
  definePolicy,
  laneArray,
  maths,
  min,
  parameter,
  rarely,
  SettingError,
  survivors,
  untilSettled,
  variable,
  when,
} from '../authoring.ts';

export default definePolicy({
  type: 'sequential-halving',
  summary:
    "⌈log₂ K⌉ equal phases, each playing the remaining arms in turn and keeping the better half by that phase's rewards; then the winner for good",
  source: 'Karnin, Koren and Somekh (2013), Almost optimal exploration in multi-armed bandits',
  parameters: {
    budget: parameter.integer({
      doc: 'The rounds for all phases: half the horizon if left out, or `T` for pure exploration. A phase goes on until each of its arms has a learnt reward',
      optional: true,
      min: 1,
    }),
  },
  check({ parameters: { budget = 0 }, horizon }) {
    if (budget > horizon) throw new SettingError('policy.budget', `it is ${budget}, but the horizon is ${horizon}`);
  },
  warmup: 0,
  cost: 10,
  trace(setup) {
    const { arms, input } = setup;
    const phaseBudget = input(
      ({ parameters, horizon }) => (parameters.budget ?? horizon / 2) / Math.ceil(maths.log2(arms)),
    );
    const remaining = survivors(setup);
    const [sums, counts] = [laneArray(arms), laneArray(arms)];
    const [plays, earlierRounds, latestRound] = [laneArray(1), laneArray(1, 'int'), laneArray(1, 'int')];

    function halve(): void {
      remaining.keepBest(ceil(remaining.count().real().mul(0.5)), (arm) => sums.get(arm).div(counts.get(arm)));
      remaining.visit((arm) => {
        for (const totals of [sums, counts]) totals.set(arm, 0);
      });
      plays.set(0, 0);
      earlierRounds.set(0, latestRound.get());
    }

    function endPhaseIfDue(): void {
      const noRoomForSweep = plays.get().add(remaining.count().real()).gt(phaseBudget);
      rarely(remaining.sweepEnded().and(noRoomForSweep), () => {
        const fewest = variable(1);
        remaining.visit((arm) => fewest.set(min(fewest.get(), counts.get(arm))));
        when(fewest.get().gt(0), halve);
      });
    }

    return {
      start: remaining.start,
      choose: untilSettled(({ round }) => {
        endPhaseIfDue();
        plays.add(0, 1);
        latestRound.set(0, round);
        return remaining.next();
      }, remaining.winner),
      learn({ round, arm, reward }) {
        when(round.gt(earlierRounds.get()), () => {
          sums.add(arm, reward);
          counts.add(arm, 1);
        });
      },
      committed() {
        // With the whole horizon as its budget, the last phase ends after the last choice.
        endPhaseIfDue();
        return remaining.winner();
      },
    };
  },
});
