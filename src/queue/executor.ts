import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { RunError } from '../messages/errors.ts';
import type { Resources } from '../model/cell.ts';
import type { FileRef } from '../model/parameters.ts';
import type { Study } from '../model/study.ts';
import { splitRecords } from '../run/records.ts';
import type { Executor, Task, TaskOptions } from '../run/task.ts';
import { ENGINE } from '../run/version.ts';
import { aborted, type Connection, connect, type QueueOptions } from './connection.ts';
import { dataFilesOf, offerFile } from './files.ts';
import { BEAT_MS, decodeReply, EXPIRY_MS, type Job, keys, PREFIX, presentWorkers, QUEUE } from './protocol.ts';

interface Pending {
  job: Job;
  settle(outcome: Uint8Array | Error): void;
}

/** Hands tasks to the workers on a queue. */
class QueueExecutor implements Executor {
  workers = 1;
  private readonly id = randomUUID();
  private readonly pending = new Map<number, Pending>();
  private readonly ended = new AbortController();
  private readonly files: Map<string, FileRef>;
  private readonly queue: Queue<Job>;
  private readonly listener: Connection['redis'];
  private jobs = 0;
  private hadWorkers = false;
  private status = '';

  constructor(
    private readonly connection: Connection,
    private readonly study: Study,
    private readonly onMessage: QueueOptions['onMessage'],
  ) {
    this.files = new Map(study.cells.flatMap(({ cell }) => dataFilesOf(cell)).map((file) => [file.hash, file]));
    // Outages are reported once, by the connection.
    this.listener = connection.redis.duplicate().on('error', () => {});
    this.queue = new Queue<Job>(QUEUE, {
      connection: connection.redis,
      prefix: PREFIX,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    }).on('error', () => {});
  }

  async start(): Promise<void> {
    const { signal } = this.ended;
    const first = this.queue.waitUntilReady().then(() => this.beat());
    await first.catch((error) => this.fail(error));
    const repeat = async (step: () => Promise<unknown>) => {
      while (!signal.aborted) await step().catch((error) => this.fail(error));
    };
    void repeat(() => sleep(BEAT_MS, undefined, { signal }).then(() => this.beat()));
    void repeat(() => this.receive());
  }

  run(task: Task, _resources: Resources, { signal }: TaskOptions = {}): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.ended.signal.throwIfAborted();
      const job = { run: this.id, id: ++this.jobs, task };
      const abort = () => settle(signal?.reason);
      const settle: Pending['settle'] = (outcome) => {
        this.pending.delete(job.id);
        signal?.removeEventListener('abort', abort);
        if (outcome instanceof Uint8Array) resolve(outcome);
        else reject(outcome);
      };
      signal?.addEventListener('abort', abort);
      this.pending.set(job.id, { job, settle });
      this.submit(job).catch((error) => this.fail(error));
    });
  }

  async close(): Promise<void> {
    this.fail(new RunError('The run has ended'));
    this.listener.disconnect();
    const files = [...this.files.keys()].map((hash) => keys.file(this.id, hash));
    // Workers drop the jobs of a run that is no longer alive.
    await this.connection.close(() => this.connection.redis.del(keys.alive(this.id), keys.replies(this.id), ...files));
  }

  private fail(error: unknown): void {
    const failure = error instanceof RunError ? error : this.connection.explain(error);
    this.ended.abort(failure);
    for (const { settle } of this.pending.values()) settle(failure);
  }

  private submit(job: Job): Promise<unknown> {
    return this.queue.add('task', job, { jobId: this.jobId(job) });
  }

  private jobId(job: Job): string {
    return `${this.id}-${job.id}`;
  }

  private async receive(): Promise<void> {
    const popped = await this.listener.blpopBuffer(keys.replies(this.id), 5);
    if (!popped) return;
    const { id, outcome } = decodeReply(popped[1]);
    // A damaged result is dropped, and so computed again.
    if (outcome instanceof Error || splitRecords(outcome)) this.pending.get(id)?.settle(outcome);
  }

  /** Counts the workers, and puts back all that the server has lost or a worker has dropped. */
  private async beat(): Promise<void> {
    const { redis } = this.connection;
    await redis.set(keys.alive(this.id), 1, 'PX', EXPIRY_MS);
    await this.countWorkers();
    for (const [hash, file] of this.files) {
      await offerFile(redis, keys.file(this.id, hash), file, this.study.resources.paths[hash]);
    }
    const jobs = [...this.pending.values()].map(({ job }) => job);
    const queued = await Promise.all(jobs.map((job) => redis.exists(this.queue.toKey(this.jobId(job)))));
    if (await redis.exists(keys.replies(this.id))) return;
    const lost = jobs.filter((job, index) => !queued[index] && this.pending.has(job.id));
    await Promise.all(lost.map((job) => this.submit(job)));
  }

  private async countWorkers(): Promise<void> {
    const present = await presentWorkers(this.connection.redis);
    const ours = present.filter(({ engine }) => engine === ENGINE);
    const other = present.find(({ engine }) => engine !== ENGINE);
    const mismatch = other && `worker ${other.name} has manyarms ${other.engine} and this run has ${ENGINE}`;
    this.hadWorkers ||= ours.length > 0;
    if (mismatch && !this.hadWorkers) throw new RunError(`Versions differ: ${mismatch}; install the same on both`);

    const threads = ours.reduce((sum, worker) => sum + worker.threads, 0);
    this.workers = Math.max(1, threads);
    const status =
      (threads
        ? `Workers on the queue: ${ours.length}; threads: ${threads}`
        : 'Waiting for workers: start some with `manyarms worker --queue URL`') +
      (mismatch ? ` (not counting other versions: ${mismatch})` : '');
    if (status !== this.status) this.onMessage?.(status);
    this.status = status;
  }
}

export async function openExecutor(url: string, study: Study, options: QueueOptions): Promise<Executor> {
  const executor = new QueueExecutor(await connect(url, options), study, options.onMessage);
  // The first beat sends the data files, which may take long.
  await Promise.race([executor.start(), aborted(options.signal)]);
  return executor;
}
