import type { Study } from '../model/study.ts';
import type { RunInfo, RunTableName } from '../results/format.ts';
import type { Sink } from '../results/writer.ts';
import { Coordinator, type Progress } from './coordinator.ts';
import type { Folder } from './folder.ts';
import { describeRun } from './info.ts';
import { type Jobs, planJobs } from './job.ts';
import type { Executor } from './task.ts';

export interface RunControls {
  /** Stops the run; it then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called about ten times a second. */
  onProgress?(progress: Progress): void;
  /** Takes notices for a person, such as that a run is being resumed. */
  onMessage?(text: string): void;
}

export interface Run extends RunControls {
  study: Study;
  executor: Executor;
  /** When the work began, on the clock of `performance.now`. */
  started: number;
  command?: string;
}

/** Runs what the jobs have pending. Meanwhile it makes the jobs that are missing and, given `open`, writes the tables. */
export async function execute(
  run: Run,
  jobs: Jobs,
  folder?: Folder,
  open?: (name: RunTableName) => Sink,
): Promise<RunInfo> {
  const { study, executor, signal, onProgress, started, command } = run;
  signal?.throwIfAborted();
  const reusedCells = jobs.byCell.filter((job) => job.outcome !== undefined).length;
  const stop = new AbortController();
  const forward = () => stop.abort(signal?.reason);
  signal?.addEventListener('abort', forward);

  const coordinator = new Coordinator(jobs, folder?.checkpoint);
  const planned = planJobs(study, stop.signal, jobs);
  const computing = coordinator.run(executor, study.resources, stop, planned, onProgress);
  try {
    await planned;
    // Arrow loads while the first tasks run.
    if (open) await (await import('./output.ts')).writeTables(study, jobs.byCell, coordinator, open, stop.signal);
  } catch (error) {
    stop.abort(error);
  }
  await computing;
  signal?.removeEventListener('abort', forward);
  stop.signal.throwIfAborted();
  return describeRun(study, { started, command, workers: executor.workers, reusedCells, spent: coordinator.spent });
}
