/**
 * What a coordinator and its workers keep on the server. None of it needs to survive: the coordinator restores
 * whatever is missing at each beat, a task may run twice, and progress is saved in the results folder.
 */
import type { Redis } from 'ioredis';
import { InputError, RunError } from '../messages/errors.ts';
import type { Task } from '../run/task.ts';
import { ENGINE } from '../run/version.ts';

export const PREFIX = 'manyarms';
/** Each engine has a queue of its own, so no task reaches a worker that could give other numbers. */
export const QUEUE = `tasks-${ENGINE}`;

export const BEAT_MS = 1000;
/** A worker that is silent for this long counts as dead, and its tasks go to others. */
export const LEASE_MS = 6000;
/** The keys of a run whose coordinator has died are gone after this long. */
export const EXPIRY_MS = 30_000;

export const keys = {
  workers: `${PREFIX}:workers`,
  alive: (run: string) => `${PREFIX}:run:${run}:alive`,
  replies: (run: string) => `${PREFIX}:run:${run}:replies`,
  file: (run: string, hash: string) => `${PREFIX}:run:${run}:file:${hash}`,
};

export interface Job {
  run: string;
  id: number;
  task: Task;
}

/** Every release must keep these fields, so that it can name a worker of another. */
export interface Presence {
  name: string;
  engine: string;
  threads: number;
}

/** The server's clock, since those of the machines may differ. */
const now = async (redis: Redis) => 1000 * Number((await redis.time())[0]);

export async function announce(redis: Redis, worker: Presence): Promise<void> {
  await redis.zadd(keys.workers, await now(redis), JSON.stringify(worker));
}

export const withdraw = (redis: Redis, worker: Presence) => redis.zrem(keys.workers, JSON.stringify(worker));

export async function presentWorkers(redis: Redis): Promise<Presence[]> {
  await redis.zremrangebyscore(keys.workers, 0, (await now(redis)) - LEASE_MS);
  return (await redis.zrangebyscore(keys.workers, 0, '+inf')).map((entry) => JSON.parse(entry));
}

const FAILURES = [InputError, RunError];

/** The job's id, 0 or the kind of failure, then the records or the message. BullMQ's own results are only JSON. */
export function encodeReply(id: number, outcome: Uint8Array | Error): Buffer {
  const failed = outcome instanceof Error;
  const head = Buffer.alloc(8);
  head.writeUInt32LE(id, 0);
  head.writeUInt32LE(failed ? (outcome instanceof InputError ? 1 : 2) : 0, 4);
  return Buffer.concat([head, failed ? Buffer.from(outcome.message) : outcome]);
}

export function decodeReply(reply: Buffer): { id: number; outcome: Uint8Array | Error } {
  const [Failure, body] = [FAILURES[reply.readUInt32LE(4) - 1], reply.subarray(8)];
  return { id: reply.readUInt32LE(0), outcome: Failure ? new Failure(body.toString()) : body };
}
