/** Runs a study on more workers than the machine has cores, to see whether the coordinator could feed them. */
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serialize } from 'node:v8';
import { joinBytes } from '../src/host/bytes.ts';
import type { Study } from '../src/model/study.ts';
import type { Tally } from '../src/model/tally.ts';
import { planJobs } from '../src/run/job.ts';
import { outcomeOf } from '../src/run/outcome.ts';
import { runTask } from '../src/run/perform.ts';
import { decodeValue, encodeRecord, secondsOf } from '../src/run/records.ts';
import type { Executor, Piece } from '../src/run/task.ts';
import { executeToFolder } from '../src/run/to-folder.ts';
import { loadStudy, type Spec } from '../src/study/index.ts';

const SAMPLES = 100;

/** Times a block of the first cell. Its tally stands for every other, and its tables for every cell's. */
async function save(study: Study) {
  const { byCell } = await planJobs(study);
  const [{ key, cell, plan, total }] = byCell;
  const count = Math.min(total, plan.blockSize);
  const pieces = [{ number: 1, key, cell, first: 0, count, whole: false }];
  const run = async () => (await runTask({ task: { pieces }, resources: study.resources })) as Uint8Array;
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) times.push(secondsOf(await run()));
  const replicateSeconds = times.sort((a, b) => a - b)[SAMPLES / 4] / count;
  const tally = decodeValue<Tally>(await run());
  const outcome = outcomeOf(plan, tally);
  const head = { kind: 'cell', first: 0, count: total, seconds: total * replicateSeconds } as const;
  const cells = byCell.map((job) => encodeRecord({ ...head, key: job.key }, outcome));
  const recordOf = ({ number, key, first, count, whole }: Piece) =>
    whole
      ? cells[number - 1]
      : encodeRecord({ kind: 'tally', key, first, count, seconds: count * replicateSeconds }, tally);
  return { replicateSeconds, cellSeconds: head.seconds, recordOf };
}

/** They sleep for as long as the work would take. Sending a task and copying its reply are paid for as with threads. */
function standIns(workers: number, { replicateSeconds, recordOf }: Awaited<ReturnType<typeof save>>): Executor {
  const freeAt: number[] = new Array(workers).fill(0);
  return {
    workers,
    async run(task, resources) {
      serialize({ task, resources });
      const now = performance.now();
      const worker = freeAt.indexOf(Math.min(...freeAt));
      const replicates = task.pieces.reduce((sum, { count }) => sum + count, 0);
      freeAt[worker] = Math.max(now, freeAt[worker]) + 1000 * replicates * replicateSeconds;
      await sleep(freeAt[worker] - now);
      return joinBytes(task.pieces.map(recordOf));
    },
    async close() {},
  };
}

/** From reading the spec to the finished folder. Efficiency is the share of that time that the workers work. */
export async function onStandIns(spec: Spec, workers: number, out: string) {
  const saved = await save(await loadStudy(spec));
  const started = performance.now();
  const study = await loadStudy(spec);
  const { workerSeconds } = await executeToFolder({ study, executor: standIns(workers, saved), started }, { out });
  const seconds = (performance.now() - started) / 1000;
  rmSync(out, { recursive: true });
  const { cellSeconds } = saved;
  return { efficiency: workerSeconds / (workers * seconds), seconds, cellSeconds };
}
