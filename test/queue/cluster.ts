import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished, vi } from 'vitest';
import { cli, scratch, startCli } from '../support/cli.ts';
import { freePort, startServer } from '../support/server.ts';
import { findTool } from '../support/tools.ts';

export const serverProgram = findTool('server');
export const PASSWORD = 'very/secret@1';

export const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 90_000, interval: 20 });

export async function kill(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL') {
  if (child.kill(signal)) await once(child, 'exit');
}

/** A server of this test's own, and ways to start processes on it that all end with the test. */
export async function startCluster(...settings: string[]) {
  const port = await freePort();
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const boot = () => startServer(serverProgram as string, port, scratch(), '--requirepass', PASSWORD, ...settings);
  let server = await boot();
  const redis = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {});
  const children: ChildProcess[] = [];
  onTestFinished(async () => {
    redis.disconnect();
    await Promise.all([server, ...children].map((child) => kill(child)));
  });

  function start(args: string[], options: Parameters<typeof startCli>[1], queue = url) {
    const started = startCli([...args, '--queue', queue], options);
    children.push(started.child);
    return started;
  }
  return {
    port,
    url,
    start,
    redis,
    /** Waits until some tasks are done and a worker holds another. */
    midRun: () =>
      until(async () => {
        const [queue] = await redis.keys('manyarms:tasks-*:active');
        return queue && Number(await redis.get(queue.replace(/active$/, 'id'))) > 4;
      }),
    killServer: () => kill(server),
    async restartServer() {
      server = await boot();
    },
    run: (cwd: string, out = 'queued') => start(['run', 'study.json', '--out', out], { cwd }),
    async worker(...flags: string[]) {
      const temporary = scratch();
      const worker = start(['worker', '--workers', '1', ...flags], { env: { TMPDIR: temporary } });
      await until(() => worker.output.stderr.includes('is ready') || worker.child.exitCode !== null);
      expect(worker.output.stderr).toContain('is ready');
      return { ...worker, temporary };
    },
  };
}

/** The local run is made once for each folder; after that its cells are reused. */
export async function expectLocalBytes(cwd: string, out = 'queued') {
  expect(await cli(['run', 'study.json', '--out', 'local', '--workers', '1'], { cwd })).toMatchObject({ status: 0 });
  const tables = (folder: string) => readdirSync(join(cwd, folder)).filter((name) => name.endsWith('.arrow'));
  expect(tables(out)).toEqual(tables('local'));
  expect(tables(out)).toContain('summary.arrow');
  for (const name of tables(out)) {
    expect(readFileSync(join(cwd, out, name)).equals(readFileSync(join(cwd, 'local', name))), name).toBe(true);
  }
}
