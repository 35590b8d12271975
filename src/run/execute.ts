import type { Study } from '../model/study.ts';
import type { RunInfo, RunTableName } from '../results/format.ts';
import type { Sink } from '../results/writer.ts';
import { Coordinator, type Progress } from './coordinator.ts';
import { explainDisk } from './disk.ts';
import { type Claim, Folder } from './folder.ts';
import { describeRun } from './info.ts';
import { type Jobs, planJobs } from './job.ts';
import type { Manifest } from './manifest.ts';
import { restrictToShard, type Shard } from './shards.ts';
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

/** Runs what the jobs have pending and, given `open`, writes the tables meanwhile. */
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
  const computing = coordinator.run(executor, study.resources, stop, onProgress);
  try {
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

/** Holds a folder for as long as `work` takes. */
export async function inFolder(
  out: string,
  claim: Claim,
  work: (folder: Folder) => Promise<RunInfo>,
): Promise<RunInfo> {
  const folder = await Folder.claim(out, claim);
  try {
    return await work(folder);
  } catch (error) {
    throw explainDisk(out, error);
  } finally {
    await folder.close();
  }
}

export interface Destination {
  out: string;
  overwrite?: boolean;
  shard?: Shard;
  /** For a shard: how `merge` can open the study. */
  source?: Manifest['source'];
}

/** Runs a study, or one shard of it, into a folder, carrying on from whatever is saved there. */
export async function executeToFolder(run: Run, { out, overwrite, shard, source }: Destination): Promise<RunInfo> {
  const { study, signal, onMessage } = run;
  const jobs = await planJobs(study, signal);
  return inFolder(out, { study, shard, overwrite, signal, onMessage }, async (folder) => {
    const { damaged } = await folder.checkpoint.restore(jobs, signal);
    if (damaged) onMessage?.(`Part of the checkpoint in ${out} is damaged; that work will be done again.`);
    const finished = jobs.byCell.filter((job) => job.outcome !== undefined).length;
    const begun = jobs.byCell.filter((job) => job.nodes.length).length;
    if (finished + begun) {
      onMessage?.(`Reusing saved work: ${finished} of ${study.cells.length} cells finished, ${begun} begun.`);
    }
    if (shard) restrictToShard(jobs, shard);
    const info = await execute(run, jobs, folder, shard ? undefined : (name) => folder.draft(name));
    if (shard) info.shard = `${shard.index}/${shard.of}`;
    await folder.publish(info, source);
    return info;
  });
}
