import type { Plan } from '../engine/types.ts';
import type { Cell } from '../model/cell.ts';
import type { CellTables, Tally } from '../model/tally.ts';
import { type Standing, standingOf } from '../results/standing.ts';
import { encodePage, type Places, type Subject, takePage } from './pages.ts';
import type { Shelves } from './shelf.ts';

/** All that is kept of a finished cell, but for the rows of single replicates and the earlier pages of long curves. */
export interface Outcome {
  tables: CellTables;
  standing: Standing;
}

export function outcomeOf(plan: Plan, tally: Tally): Outcome {
  return { tables: plan.tabulate(tally), standing: standingOf(plan.score(tally)) };
}

/** Turns the pages of a finished cell's tally into pages of its curves. */
export function tabulatePages(plan: Plan, cell: Subject, tally: Tally, pages: Places, shelves: Shelves): Places {
  return pages.map((place, index) => {
    const curves = plan.tabulatePage(index, takePage(shelves.tallies, place), tally);
    return shelves.cells.append(encodePage('cell', cell, index, { curves }));
  });
}

/** Replicates before this one leave rows in `traces` or `replicates`. */
export function rowLimit({ keep }: Cell): number {
  return keep.replicates ? Infinity : keep.traces;
}
