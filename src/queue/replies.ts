/**
 * A task's records, or its failure, travel in parts on the run's list. BullMQ's own results are only JSON, and a
 * server takes no single value above its `proto-max-bulk-len`.
 *
 *   0 the job's id   4 0, or the kind of failure   8 the sending   12 the count of parts   16 this part's index
 */
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { InputError, RunError } from '../messages/errors.ts';
import { CHUNK_BYTES, EXPIRY_MS } from './protocol.ts';

const HEAD_BYTES = 20;
const FAILURES = [InputError, RunError];
/** A long reply waits while the list is longer than this, so the server never has to hold all of it. */
const BACKLOG = 8;

export type Outcome = Uint8Array | Error;

export async function sendReply(redis: Redis, key: string, id: number, outcome: Outcome, signal: AbortSignal) {
  const failed = outcome instanceof Error;
  const kind = failed ? (outcome instanceof InputError ? 1 : 2) : 0;
  const body = failed ? Buffer.from(outcome.message) : outcome;
  const count = Math.max(1, Math.ceil(body.length / CHUNK_BYTES));
  // Two workers may answer one job at once.
  const sending = randomInt(2 ** 32);
  for (let index = 0, backlog = 0; index < count; index++) {
    for (; backlog > BACKLOG; backlog = await redis.llen(key)) await sleep(5, undefined, { signal });
    const head = Buffer.alloc(HEAD_BYTES);
    for (const [place, value] of [id, kind, sending, count, index].entries()) head.writeUInt32LE(value, 4 * place);
    const part = Buffer.concat([head, body.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES)]);
    [backlog] = await Promise.all([redis.rpush(key, part), redis.pexpire(key, EXPIRY_MS)]);
  }
}

export const jobOfPart = (part: Buffer): number => part.readUInt32LE(0);

/** Joins the parts that answer one job. */
export class ReplyParts {
  private readonly sendings = new Map<number, Buffer[]>();

  /** The outcome, once it is whole. A reply that has lost a part never is, and its job is sent again. */
  add(part: Buffer): Outcome | undefined {
    const [kind, sending, count, index] = [4, 8, 12, 16].map((at) => part.readUInt32LE(at));
    const bodies = this.sendings.get(sending) ?? [];
    this.sendings.set(sending, bodies);
    if (index === bodies.length) bodies.push(part.subarray(HEAD_BYTES));
    if (index < count - 1) return undefined;
    this.sendings.delete(sending);
    if (bodies.length < count) return undefined;
    const [Failure, body] = [FAILURES[kind - 1], Buffer.concat(bodies)];
    return Failure ? new Failure(body.toString()) : body;
  }
}
