import type { RunInfo } from '../results/format.ts';
import { explainDisk } from './disk.ts';
import { execute, type Run } from './execute.ts';
import { type Claim, Folder } from './folder.ts';
import { planJobs } from './job.ts';
import type { Manifest } from './manifest.ts';
import { restrictToShard, type Shard } from './shards.ts';

const FIRST_JOBS = 1024;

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
  // The first cells of a long sweep keep the workers busy while the jobs of the others are made.
  const jobs = await planJobs(study, signal, undefined, Math.max(FIRST_JOBS, study.cells.length / 16));
  return inFolder(out, { study, shard, overwrite, signal, onMessage }, async (folder) => {
    if (shard || !folder.checkpoint.isEmpty) await planJobs(study, signal, jobs);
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
