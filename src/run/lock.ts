/**
 * Each run announces itself with a file of its own and then looks for others, so no two can both go on and nobody
 * ever has to take over another's lock. A dead run on this machine is known at once by its process; one elsewhere,
 * by its file no longer being touched.
 */
import { hash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, RunError } from '../messages/errors.ts';
import { textIfAny } from '../results/files.ts';

const BEAT_MILLISECONDS = 1000;
const SILENCE_MILLISECONDS = 10_000;
const ATTEMPTS = 3;
const LOCK_NAME = /^(\w{12})-(\d+)-(\d*)-\w{8}\.lock$/;

/** Equal for processes whose ids mean the same: containers may share a host name and little else. */
function machineId(): string {
  let namespace = '';
  try {
    namespace = readlinkSync('/proc/self/ns/pid');
  } catch {}
  return hash('sha256', hostname() + textIfAny('/proc/sys/kernel/random/boot_id') + namespace).slice(0, 12);
}

/** When a living process started, which tells it from a later one with its id. Empty where the system does not say. */
function startOf(pid: number): string {
  const fields = textIfAny(`/proc/${pid}/stat`)
    .replace(/^.*\) /s, '')
    .split(' ');
  return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

async function isAlive(path: string, [, machine, pid, start]: string[], signal?: AbortSignal): Promise<boolean> {
  if (machine === machineId()) {
    if (!exists(Number(pid))) return false;
    const actual = startOf(Number(pid));
    if (start && actual) return actual === start;
  }
  const touched = () => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const first = touched();
  // Clocks differ between machines, so only a long silence is trusted without watching.
  if (first === undefined || Date.now() - first > 60 * SILENCE_MILLISECONDS) return false;
  for (let waited = 0; waited < SILENCE_MILLISECONDS; waited += 100) {
    await sleep(100, undefined, { signal });
    const now = touched();
    if (now !== first) return now !== undefined;
  }
  return false;
}

async function findRival(directory: string, own: string, signal?: AbortSignal): Promise<string | undefined> {
  for (const name of readdirSync(directory)) {
    const match = LOCK_NAME.exec(name);
    if (!match || name === own) continue;
    if (await isAlive(join(directory, name), match, signal)) {
      return match[1] === machineId() ? `process ${match[2]}` : 'on another machine';
    }
    rmSync(join(directory, name), { force: true });
  }
  return undefined;
}

export interface Lock {
  /** False once another run has taken this one for dead. */
  isHeld(): boolean;
  /** Throws unless it is held. */
  check(): void;
  release(): void;
}

/** `shown` names the folder in messages. */
export async function acquireLock(directory: string, shown: string, signal?: AbortSignal): Promise<Lock> {
  const name = `${machineId()}-${process.pid}-${startOf(process.pid)}-${randomUUID().slice(0, 8)}.lock`;
  const path = join(directory, name);
  /** Returns the failure, if any. It writes, since some shared file systems let nobody set a file's times. */
  const touch = () => {
    try {
      writeFileSync(path, '\n', { flag: 'r+' });
      return undefined;
    } catch (error) {
      return error as NodeJS.ErrnoException;
    }
  };
  const check = () => {
    const failure = touch();
    if (!failure) return;
    throw new RunError(
      failure.code === 'ENOENT' || failure.code === 'ESTALE'
        ? `${shown} was removed, or taken over by another run, while this one was using it`
        : `Cannot renew the lock on ${shown}: ${failure.message}`,
    );
  };
  for (let attempt = 1; ; attempt++) {
    writeFileSync(path, '');
    const beat = setInterval(touch, BEAT_MILLISECONDS).unref();
    const release = () => {
      clearInterval(beat);
      rmSync(path, { force: true });
    };
    const rival = await findRival(directory, name, signal).catch((error) => {
      release();
      throw error;
    });
    if (!rival) return { isHeld: () => existsSync(path), check, release };
    release();
    if (attempt === ATTEMPTS) throw new InputError(`${shown} is in use by another run (${rival})`);
    // Two that start together each see the other. After a random pause one comes first.
    await sleep(20 + 100 * Math.random());
  }
}
