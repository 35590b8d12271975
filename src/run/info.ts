import { cpus, totalmem } from 'node:os';
import { version } from '../host/version.ts';
import type { Study } from '../model/study.ts';
import type { RunInfo } from '../results/format.ts';
import type { Coordinator } from './coordinator.ts';
import { usableCores } from './cores.ts';

interface Facts extends Pick<RunInfo, 'command' | 'workers' | 'reusedCells'> {
  /** On the clock of `performance.now`. */
  started: number;
  spent: Coordinator['spent'];
}

export function describeRun({ name, cells }: Study, { started, spent, command, ...counts }: Facts): RunInfo {
  const seconds = (performance.now() - started) / 1000;
  return {
    manyarms: version,
    name,
    command,
    started: new Date(performance.timeOrigin + started).toISOString(),
    seconds,
    cells: cells.length,
    ...counts,
    ...spent,
    roundsPerSecond: spent.rounds / seconds,
    coordinatorShare: spent.coordinatorSeconds / (spent.coordinatorSeconds + spent.workerSeconds) || 0,
    peakMemoryBytes: 1024 * process.resourceUsage().maxRSS,
    hardware: {
      cpu: cpus()[0]?.model ?? 'unknown',
      cores: usableCores(),
      memoryBytes: totalmem(),
      platform: `${process.platform} ${process.arch}`,
      node: process.version,
    },
  };
}
