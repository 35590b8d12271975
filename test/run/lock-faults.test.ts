import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { acquireLock } from '../../src/run/lock.ts';
import { scratch } from '../support/cli.ts';

vi.mock('node:fs', { spy: true });

const failing = (code: string) => () => {
  throw Object.assign(new Error(`${code}: from the file system`), { code });
};

async function locked() {
  const folder = scratch();
  const lock = await acquireLock(folder, 'out');
  onTestFinished(() => lock.release());
  return { lock, path: join(folder, readdirSync(folder)[0]) };
}

test('a lock is renewed on a file system that refuses to set times', async () => {
  const { lock, path } = await locked();
  utimesSync(path, 0, 0);
  vi.mocked(utimesSync).mockImplementation(failing('EPERM'));
  lock.check();
  expect(statSync(path).mtimeMs).toBeGreaterThan(0);
});

test('only a lock that is gone counts as taken over', async () => {
  const { lock, path } = await locked();
  vi.mocked(writeFileSync).mockImplementationOnce(failing('EIO'));
  expect(lock.check).toThrow('Cannot renew the lock on out: EIO');
  expect(lock.isHeld()).toBe(true);
  rmSync(path);
  expect(lock.check).toThrow('taken over');
  expect(lock.isHeld()).toBe(false);
});
