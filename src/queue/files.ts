import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Redis } from 'ioredis';
import { RunError } from '../messages/errors.ts';
import type { Cell } from '../model/cell.ts';
import type { FileRef } from '../model/parameters.ts';
import { replaceFile } from '../results/files.ts';
import { CHUNK_BYTES, EXPIRY_MS } from './protocol.ts';

/** The server has lost a file or holds only part of it. The coordinator will send it again. */
export class MissingFile extends Error {}

export const modulesOf = ({ policy, environment }: Cell): FileRef[] =>
  [policy.module, environment.module].filter((module) => module !== undefined);

function filesIn(value: unknown): FileRef[] {
  if (typeof value !== 'object' || value === null) return [];
  const { path, hash } = value as Partial<FileRef>;
  if (typeof path === 'string' && typeof hash === 'string' && /^[\da-f]{64}$/.test(hash)) return [{ path, hash }];
  const items = Object.values(value);
  return items.some((item) => typeof item === 'object') ? items.flatMap(filesIn) : [];
}

export const dataFilesOf = ({ policy, environment }: Cell) => filesIn([policy.parameters, environment.parameters]);

export async function holdsFile(redis: Redis, key: string): Promise<boolean> {
  const [count, fields] = await Promise.all([redis.hget(key, 'count'), redis.hlen(key)]);
  return count !== null && fields === Number(count) + 1;
}

/** Puts a file on the server, as a hash of numbered chunks and their count. */
export async function sendFile(redis: Redis, key: string, file: FileRef, path: string): Promise<void> {
  const put = (field: string, value: Buffer | number) =>
    Promise.all([redis.hset(key, field, value), redis.pexpire(key, EXPIRY_MS)]);
  const hash = createHash('sha256');
  let chunks = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
    hash.update(chunk);
    await put(String(chunks++), chunk);
  }
  if (hash.digest('hex') !== file.hash) throw new RunError(`${file.path} changed while the study was running`);
  await put('count', chunks);
}

/** Copies a file from the server to `path`, if it has the right hash. */
export async function fetchFile(redis: Redis, key: string, file: FileRef, path: string): Promise<void> {
  async function* chunks() {
    const count = await redis.hget(key, 'count');
    if (count === null) throw new MissingFile();
    const hash = createHash('sha256');
    for (let index = 0; index < Number(count); index++) {
      const chunk = await redis.hgetBuffer(key, String(index));
      if (!chunk) throw new MissingFile();
      hash.update(chunk);
      yield chunk;
    }
    if (hash.digest('hex') === file.hash) return;
    await redis.del(key);
    throw new MissingFile();
  }
  await replaceFile(path, chunks());
}
