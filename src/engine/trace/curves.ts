import { eachLane, type Int, type Real, select, sharedArray, when } from '../../kernel/index.ts';
import { tileCount, tileSum } from '../../kernel/memory.ts';
import { eachPaddingLane } from '../../kernel/passes.ts';
import { addToMoments } from '../../model/moments.ts';
import { PAGE_ROWS } from '../rounds.ts';
import type { TallyBuilder } from '../tally.ts';
import type { Parts } from './round.ts';
import type { Tracing } from './tracing.ts';

/** A recorded round's sums over replicates. Moments are taken around a shift, the first replicate's value. */
const [COUNT, OPTIMAL, POTENTIAL, REGRET, GAIN, ROW] = [0, 1, 2, 3, 6, 9];
const [SHIFT, SUM, SQUARES] = [0, 1, 2];

/** Sums a page of recorded rounds over a block's replicates. */
export function traceCurves({ fixed }: Tracing, { accounts, comparator, environment, lifetime: { alive } }: Parts) {
  const finite = fixed(({ facts }) => facts.finite === true);
  const [rounds, rows] = [sharedArray(PAGE_ROWS).exposed(), sharedArray(ROW * PAGE_ROWS).exposed()];
  const nextRow = sharedArray(1, 'int').exposed();

  function addRow(row: Int, replicates: Int): void {
    const fresh = rows.get(row.add(COUNT)).eq(0);
    const series = [REGRET, GAIN].map((place, i) => {
      const values = [accounts.regret, accounts.gain][i];
      const shift = select(fresh, values.first(), rows.get(row.add(place + SHIFT)));
      return { place, values, shift, sum: tileSum(), squares: tileSum() };
    });
    if (!finite) {
      // At the shifts they add nothing, and need no mask.
      eachPaddingLane(replicates, () => {
        for (const { values, shift } of series) values.set(0, shift);
        accounts.potential.set(0, 0);
        comparator.optimal.set(0, false);
      });
    }
    const [count, optimal, potential] = [tileCount(), tileCount(), tileSum()];
    eachLane(() => {
      const ifAlive = (value: Real) => (finite ? select(alive.get(), value, 0) : value);
      count.add(alive.get());
      optimal.add(finite ? alive.get().and(comparator.optimal.get()) : comparator.optimal.get());
      potential.add(ifAlive(accounts.potential.get()));
      for (const { values, shift, sum, squares } of series) {
        const deviation = ifAlive(values.get().sub(shift));
        sum.add(deviation);
        squares.add(deviation.mul(deviation));
      }
    });
    rows.add(row.add(COUNT), finite ? count.total() : replicates.real());
    rows.add(row.add(OPTIMAL), optimal.total());
    if (environment.changing) rows.add(row.add(POTENTIAL), potential.total());
    for (const { place, shift, sum, squares } of series) {
      rows.set(row.add(place + SHIFT), shift);
      rows.add(row.add(place + SUM), sum.total());
      rows.add(row.add(place + SQUARES), squares.total());
    }
  }

  return {
    start: () => nextRow.set(0, 0),
    nextRecorded: () => rounds.get(nextRow.get()).int(),
    record(round: Int, replicates: Int, before?: () => void): void {
      const row = nextRow.get();
      when(rounds.get(row).eq(round.real()), () => {
        before?.();
        addRow(row.mul(ROW), replicates);
        nextRow.set(0, row.add(1));
      });
    },
    host: {
      openPage(recorded: Float64Array) {
        rounds.data.set(recorded);
        rows.data.fill(0, 0, ROW * recorded.length);
        nextRow.data[0] = 0;
      },
      collectPage(tally: TallyBuilder, { length }: Float64Array) {
        const { data } = rows;
        for (const [name, place] of Object.entries({ regret: REGRET, gain: GAIN })) {
          const { all } = tally.moments(name, length);
          for (let i = 0, row = 0; i < length; i++, row += ROW) {
            const [count, sum] = [data[row + COUNT], data[row + place + SUM]];
            const squares = Math.max(0, data[row + place + SQUARES] - (sum * sum) / count);
            addToMoments(all, i, count, data[row + place + SHIFT] + sum / count, squares);
          }
        }
        for (const [name, place] of Object.entries({
          optimal: OPTIMAL,
          ...(environment.changing && { potential: POTENTIAL }),
        })) {
          const sums = tally.sums(name, length);
          for (let i = 0; i < length; i++) sums[i] += data[i * ROW + place];
        }
      },
    },
  };
}
