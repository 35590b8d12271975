/**
 * What a coordinator and its workers keep on the server. None of it needs to survive: the coordinator restores
 * whatever is missing at each beat, a task may run twice, and progress is saved in the results folder.
 */
import type { Redis } from 'ioredis';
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
/** Files and replies travel in pieces that pass the lowest limit a server can have, 1 MB, and hold up no beat. */
export const CHUNK_BYTES = 2 ** 19;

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
  await redis.pexpire(keys.workers, EXPIRY_MS);
}

export const withdraw = (redis: Redis, worker: Presence) => redis.zrem(keys.workers, JSON.stringify(worker));

export async function presentWorkers(redis: Redis): Promise<Presence[]> {
  await redis.zremrangebyscore(keys.workers, 0, (await now(redis)) - LEASE_MS);
  return (await redis.zrangebyscore(keys.workers, 0, '+inf')).map((entry) => JSON.parse(entry));
}
