import { usableCores } from '../host/node/cores.ts';
import type { Cell, Resources } from '../model/cell.ts';
import type { Executor } from '../run/task.ts';

/** Enough to fill every lane of a kernel. */
const FEWEST_REPLICATES = 16;
const MOST_REPLICATES = 2 ** 30;

export interface Effort {
  repeats: number;
  /** Each repeat lasts at least about this long. */
  seconds: number;
  signal?: AbortSignal;
}

/** One row of `throughput.arrow`, from the rounds a second of each repeat. */
export function summarise(rates: readonly number[], workers: number, cores = usableCores()) {
  const mean = rates.reduce((sum, rate) => sum + rate, 0) / rates.length;
  const squares = rates.reduce((sum, rate) => sum + (rate - mean) ** 2, 0);
  const perCore = mean / Math.min(workers, cores);
  return {
    rounds_per_second: mean,
    rounds_per_second_per_core: perCore,
    rounds_per_second_sd: Math.sqrt(squares / (rates.length - 1)),
    nanoseconds_per_round: 1e9 / perCore,
    workers,
    repeats: rates.length,
  };
}

/** The rounds a second of each repeat, with every worker busy on this cell. */
export async function measureCell(
  executor: Executor,
  { cell, number, resources }: { cell: Cell; number: number; resources: Resources },
  { repeats, seconds, signal }: Effort,
): Promise<number[]> {
  // Traces cover a run's first few replicates, so they have no bearing on its steady rate.
  const steady = { ...cell, keep: { ...cell.keep, traces: 0 } };
  async function time(count: number) {
    const task = { pieces: [{ number, key: '0'.repeat(32), cell: steady, first: 0, count, whole: false }] };
    const start = performance.now();
    await Promise.all(Array.from({ length: executor.workers }, () => executor.run(task, resources, { signal })));
    const took = (performance.now() - start) / 1000;
    return { took, rate: (executor.workers * count * cell.horizon) / took };
  }

  let count = FEWEST_REPLICATES;
  await time(count);
  // Finding the count also gives V8 time to optimise the kernel that the first call compiled.
  for (let { took } = await time(count); took < seconds && count < MOST_REPLICATES; { took } = await time(count)) {
    const growth = Math.min(16, (1.2 * seconds) / took);
    count = Math.min(MOST_REPLICATES, FEWEST_REPLICATES * Math.ceil((count * growth) / FEWEST_REPLICATES));
  }
  const rates: number[] = [];
  while (rates.length < repeats) rates.push((await time(count)).rate);
  return rates;
}
