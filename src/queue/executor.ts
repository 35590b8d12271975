import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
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
import { Evictions } from './evictions.ts';
import { dataFilesOf, holdsFile, sendFile } from './files.ts';
import { BEAT_MS, EXPIRY_MS, type Job, keys, PREFIX, presentWorkers, QUEUE } from './protocol.ts';
import { jobOfPart, type Outcome, ReplyParts } from './replies.ts';

const QUEUE_KEYS = ['wait', 'active', 'stalled', 'marker', 'id', 'meta', 'events'];

interface Pending {
  job: Job;
  /** Its name on the queue, which is new each time that it is sent: the server may keep a remnant under the last. */
  name: string;
  isQueued: boolean;
  parts: ReplyParts;
  settle(outcome: Outcome): void;
}

/** Hands tasks to the workers on a queue. */
class QueueExecutor implements Executor {
  workers = 1;
  private readonly id = randomUUID();
  private readonly pending = new Map<number, Pending>();
  /** The names of jobs that were given up, and may still wait on the queue. */
  private readonly abandoned: string[] = [];
  private readonly ended = new AbortController();
  private readonly files: Map<string, FileRef>;
  private readonly queue: Queue<Job>;
  private readonly listener: Connection['redis'];
  private readonly evictions: Evictions;
  private jobs = 0;
  private submissions = 0;
  private hadWorkers = false;
  private status = '';

  constructor(
    private readonly connection: Connection,
    private readonly study: Study,
    private readonly onMessage: QueueOptions['onMessage'],
  ) {
    this.files = new Map(study.cells.flatMap(({ cell }) => dataFilesOf(cell)).map((file) => [file.hash, file]));
    this.evictions = new Evictions(connection.redis);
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
    const pause = () => sleep(BEAT_MS, undefined, { signal });
    // Beats go on during an upload, or what is already there would expire.
    void repeat(() => pause().then(() => this.beat()));
    if (!signal.aborted) await this.restoreFiles().catch((error) => this.fail(error));
    void repeat(async () => {
      await pause();
      await this.restoreFiles();
      await this.restoreJobs();
    });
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
        if (!(outcome instanceof Uint8Array)) this.abandoned.push(pending.name);
        signal?.removeEventListener('abort', abort);
        if (outcome instanceof Uint8Array) resolve(outcome);
        else reject(outcome);
      };
      if (signal) setMaxListeners(0, signal);
      signal?.addEventListener('abort', abort);
      const pending = { job, name: '', isQueued: false, parts: new ReplyParts(), settle };
      this.pending.set(job.id, pending);
      this.submit(pending).catch((error) => this.fail(error));
    });
  }

  async close(): Promise<void> {
    this.fail(new RunError('The run has ended'));
    this.listener.disconnect();
    await this.connection.close(async () => {
      // Workers drop the jobs of a run that is no longer alive.
      await this.connection.redis.del(keys.alive(this.id), keys.replies(this.id), ...this.fileKeys());
      await Promise.all(this.abandoned.map((name) => this.queue.remove(name)));
    });
  }

  private fail(error: unknown): void {
    const failure = error instanceof RunError ? error : this.connection.explain(error);
    this.ended.abort(failure);
    for (const { settle } of this.pending.values()) settle(failure);
  }

  private fileKeys(): string[] {
    return [...this.files.keys()].map((hash) => keys.file(this.id, hash));
  }

  /** The queue's own keys too are kept only by live runs, so one that is killed leaves nothing for long. */
  private async renew(...own: string[]): Promise<void> {
    const shared = QUEUE_KEYS.map((name) => this.queue.toKey(name));
    await Promise.all([...own, ...shared].map((key) => this.connection.redis.pexpire(key, EXPIRY_MS)));
  }

  private async submit(pending: Pending): Promise<void> {
    pending.name = `${this.id}-${++this.submissions}`;
    pending.isQueued = false;
    await this.queue.add('task', pending.job, { jobId: pending.name });
    pending.isQueued = true;
    await this.renew(this.queue.toKey(pending.name));
  }

  private async receive(): Promise<void> {
    const [, part] = (await this.listener.blpopBuffer(keys.replies(this.id), 5)) ?? [];
    const pending = part && this.pending.get(jobOfPart(part));
    const outcome = part && pending?.parts.add(part);
    // A damaged result is dropped, and so computed again.
    if (!outcome || !(outcome instanceof Error || splitRecords(outcome))) return;
    this.evictions.noteProgress();
    pending?.settle(outcome);
  }

  private async beat(): Promise<void> {
    await this.connection.redis.set(keys.alive(this.id), 1, 'PX', EXPIRY_MS);
    const jobs = [...this.pending.values()].map(({ name }) => this.queue.toKey(name));
    await this.renew(keys.replies(this.id), ...this.fileKeys(), ...jobs);
    await this.countWorkers();
  }

  /** Sends the data files that the server lacks: at first, all. */
  private async restoreFiles(): Promise<void> {
    const { redis } = this.connection;
    const files = [...this.files.values()];
    const held = await Promise.all(files.map(({ hash }) => holdsFile(redis, keys.file(this.id, hash))));
    const missing = files.filter((_, index) => !held[index]);
    if (missing.length) await this.evictions.noteLoss();
    for (const file of missing) {
      await sendFile(redis, keys.file(this.id, file.hash), file, this.study.resources.paths[file.hash]);
    }
  }

  /** Puts back the jobs that the server has lost or a worker has dropped. */
  private async restoreJobs(): Promise<void> {
    const sent = [...this.pending.values()].filter(({ isQueued }) => isQueued);
    const queued = new Set(await this.queue.getRanges(['waiting', 'active'], 0, -1));
    if (await this.connection.redis.exists(keys.replies(this.id))) return;
    const lost = sent.filter(({ job, name }) => !queued.has(name) && this.pending.has(job.id));
    if (lost.length) await Promise.all([this.evictions.noteLoss(), ...lost.map((pending) => this.submit(pending))]);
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
  // Starting sends the data files, which may take long.
  await Promise.race([executor.start(), aborted(options.signal)]);
  return executor;
}
