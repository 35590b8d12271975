import {
  type Bool,
  eachLane,
  type Int,
  int,
  type LaneArray,
  laneArray,
  loop,
  type Real,
  real,
  select,
  sharedArray,
  type Variable,
  variable,
  when,
} from '../kernel/index.ts';
import { tileSum } from '../kernel/memory.ts';
import { GROUP } from '../kernel/node.ts';
import { laneNumber } from '../kernel/passes.ts';
import { reinterpret } from '../kernel/value.ts';
import { addToMoments } from '../model/moments.ts';
import type { Frame } from './frame.ts';
import { PAGE_ROWS } from './rounds.ts';
import type { TallyBuilder } from './tally.ts';
import type { FullWorld } from './world.ts';

/** What is summed over replicates for each recorded round. Moments are taken around a value of the block's first replicate. */
const [COUNT, OPTIMAL, POTENTIAL, REGRET, GAIN, ROW] = [0, 1, 2, 3, 6, 9];
const [SHIFT, SUM, SQUARES] = [0, 1, 2];

function countOf(counts: Variable<'int'>): Real {
  const sum = tileSum();
  sum.add(counts.get().real());
  return sum.total();
}

/** Each replicate's regret and reward, and their sums over a block. `pulls` is given if the policy's counts can serve. */
export function traceAccounts(frame: Frame, world: FullWorld, counted: LaneArray | undefined) {
  const { arms, inputs } = frame;
  const rounds = sharedArray(PAGE_ROWS).exposed();
  const rows = sharedArray(ROW * PAGE_ROWS).exposed();
  const nextRow = sharedArray(1, 'int').exposed();
  const totals = {
    pulls: sharedArray(arms).exposed(),
    armRegret: sharedArray(arms).exposed(),
    best: sharedArray(1).exposed(),
  };

  /** False in the lanes that only fill the last group, and once a replicate has run out. */
  const alive = laneArray(1, 'bool').exposed();
  const inUse = laneArray(1, 'bool');
  const regret = laneArray(1).exposed();
  /** The summed rewards and summed best means, each less the centre. */
  const [gain, potential] = [laneArray(1).exposed(), laneArray(1)];
  const optimal = laneArray(1, 'bool');
  const finite = inputs.fixed(({ facts }) => facts.finite === true);
  const lanesInUse = sharedArray(1, 'int');
  const held = { mean: laneArray(1), gap: laneArray(1) };
  const [pulls, armRegret] = [counted ?? laneArray(arms), laneArray(arms)];

  /** The sum over the tile of each of the values, for the lanes where the mask holds. */
  function sumTile(mask: () => Bool, values: (() => Real)[]): Real[] {
    const sums = values.map(tileSum);
    eachLane(() => {
      for (const [i, value] of values.entries()) sums[i].add(select(mask(), value(), 0));
    });
    return sums.map((sum) => sum.total());
  }

  /** Sets the lanes that only fill the last group to the shifts, so that they add nothing and need no mask. */
  function blankFillers(series: { values: LaneArray; shift: Real }[]): void {
    when(lanesInUse.get().mod(GROUP).ne(0), () =>
      eachLane(() =>
        when(inUse.get().not(), () => {
          for (const { values, shift } of series) values.set(0, shift);
          potential.set(0, 0);
          optimal.set(0, false);
        }),
      ),
    );
  }

  function addRow(row: Int): void {
    const fresh = rows.get(row.add(COUNT)).eq(0);
    const series = [REGRET, GAIN].map((place, i) => {
      const values = [regret, gain][i];
      const shift = select(fresh, values.first(), rows.get(row.add(place + SHIFT)));
      return { place, values, shift, sum: tileSum(), squares: tileSum() };
    });
    if (!finite) blankFillers(series);
    const [count, plays, potentials] = [variable(int(0)), variable(int(0)), tileSum()];
    eachLane(() => {
      const ifAlive = (value: Real) => (finite ? select(alive.get(), value, 0) : value);
      count.set(count.get().sub(reinterpret('int', alive.get())));
      plays.set(plays.get().sub(reinterpret('int', finite ? alive.get().and(optimal.get()) : optimal.get())));
      potentials.add(ifAlive(potential.get()));
      for (const { values, shift, sum, squares } of series) {
        const deviation = ifAlive(values.get().sub(shift));
        sum.add(deviation);
        squares.add(deviation.mul(deviation));
      }
    });
    rows.add(row.add(COUNT), finite ? countOf(count) : lanesInUse.get().real());
    rows.add(row.add(OPTIMAL), countOf(plays));
    if (world.changing) rows.add(row.add(POTENTIAL), potentials.total());
    for (const { place, shift, sum, squares } of series) {
      rows.set(row.add(place + SHIFT), shift);
      rows.add(row.add(place + SUM), sum.total());
      rows.add(row.add(place + SQUARES), squares.total());
    }
  }

  function gapOf(arm: Int): Real {
    const gap = world.best().sub(world.mean(arm));
    optimal.set(0, gap.le(0));
    return gap;
  }

  return {
    alive,
    regret,
    gain,
    start(lanes: Int) {
      nextRow.set(0, 0);
      lanesInUse.set(0, lanes);
      eachLane(() => {
        for (const flags of [inUse, alive]) flags.set(0, laneNumber().lt(lanes));
      });
    },
    /** Keeps the mean and gap of an arm at hand, for a streak of plays while the means stand still. */
    hold(arm: Int) {
      held.mean.set(0, world.mean(arm));
      held.gap.set(0, gapOf(arm));
    },
    heldMean: () => held.mean.get(),
    enter(arm: Int, reward: Real, isHeld: boolean) {
      const gap = isHeld ? held.gap.get() : gapOf(arm);
      regret.add(0, gap);
      gain.add(0, reward.sub(world.centre));
      if (!counted) pulls.add(arm, 1);
      if (!world.changing) return;
      potential.add(0, world.best().sub(world.centre));
      armRegret.add(arm, gap);
    },
    record(round: Int) {
      const row = nextRow.get();
      when(rounds.get(row).eq(round.real()), () => {
        addRow(row.mul(ROW));
        nextRow.set(0, row.add(1));
      });
    },
    finish() {
      const used = () => inUse.get();
      loop(arms, (arm) => {
        const lost = () =>
          world.changing ? armRegret.get(arm) : pulls.get(arm).mul(world.best().sub(world.mean(arm)));
        const sums = sumTile(used, [() => pulls.get(arm), lost]);
        totals.pulls.add(arm, sums[0]);
        totals.armRegret.add(arm, sums[1]);
      });
      if (!world.changing) totals.best.add(0, sumTile(used, [() => real(world.best()).sub(world.centre)])[0]);
    },

    /** From plain TypeScript, before and after a block. */
    clear() {
      for (const total of Object.values(totals)) total.data.fill(0);
    },
    openPage(recorded: Float64Array) {
      rounds.data.set(recorded);
      rows.data.fill(0, 0, ROW * recorded.length);
      nextRow.data[0] = 0;
    },
    collectPage(tally: TallyBuilder, recorded: Float64Array) {
      const { data } = rows;
      for (const [name, place] of [
        ['regret', REGRET],
        ['gain', GAIN],
      ] as const) {
        const { all } = tally.moments(name, recorded.length);
        for (let i = 0, row = 0; i < recorded.length; i++, row += ROW) {
          const [count, sum] = [data[row + COUNT], data[row + place + SUM]];
          const squares = Math.max(0, data[row + place + SQUARES] - (sum * sum) / count);
          addToMoments(all, i, count, data[row + place + SHIFT] + sum / count, squares);
        }
      }
      for (const [name, place] of Object.entries({
        optimal: OPTIMAL,
        ...(world.changing && { potential: POTENTIAL }),
      })) {
        const sums = tally.sums(name, recorded.length);
        for (let i = 0; i < recorded.length; i++) sums[i] += data[i * ROW + place];
      }
    },
    collect(tally: TallyBuilder) {
      tally.sums('best', 1).set(totals.best.data);
      tally.sums('pulls', arms).set(totals.pulls.data);
      tally.sums('armRegret', arms).set(totals.armRegret.data);
    },
  };
}
