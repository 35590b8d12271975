import type { Facts } from '../model/facts.ts';
import type { Observer, TallyWriter, Tile, Watcher } from '../model/observer.ts';
import { setMeans, withErrors } from './estimates.ts';
import { sampleReader } from './sample.ts';
import { type TestSettings, textbook } from './significance.ts';

/** For a finished replicate: whether the design declared an arm better than the control. */
export type Declarations = (tile: Tile, lane: number) => (arm: number) => boolean;

export const declaredByStopping: Declarations = (tile, lane) => (arm) =>
  tile.stoppedAt(lane) > 0 && tile.committed(lane) === arm;

export function declaredByFinalTest(facts: Facts, settings: TestSettings): Declarations {
  const { compare } = textbook(facts, settings);
  const read = sampleReader(facts);
  return (tile, lane) => {
    const sample = read(tile.final, lane);
    return (arm) => compare(sample, arm) === 'better';
  };
}

const RATES = ['power', 'false_winner_rate'];

function watch(declarations: Declarations, arms: number, control: number, tally: TallyWriter): Watcher {
  const [power, falseWinners] = RATES.map((name) => tally.moments(name, 1));
  return {
    finish(tile) {
      for (let lane = 0; lane < tile.lanes; lane++) {
        const isDeclared = declarations(tile, lane);
        let [anyBetter, trueWinner, falseWinner] = [false, false, false];
        for (let arm = 0; arm < arms; arm++) {
          if (arm === control) continue;
          if (tile.trueMean(lane, arm) > tile.trueMean(lane, control)) {
            anyBetter = true;
            trueWinner ||= isDeclared(arm);
          } else falseWinner ||= isDeclared(arm);
        }
        if (anyBetter) power.add(0, Number(trueWinner));
        falseWinners.add(0, Number(falseWinner));
      }
    },
  };
}

/** Judges a design's declarations by the true means. */
export const verdictsObserver = (declarations: Declarations, { arms }: Facts, control: number): Observer => ({
  needs: { statistics: true },
  columns: { summary: { ...withErrors(RATES), power_replicates: 'integer' } },
  watch: (tally) => watch(declarations, arms, control, tally),
  tabulate({ moments }, { summary }) {
    for (const name of RATES) setMeans(summary, name, moments[name]);
    summary.power_replicates = moments.power.count;
  },
});
