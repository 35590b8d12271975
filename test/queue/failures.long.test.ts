import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { expectLocalBytes, kill, serverProgram, startCluster, until } from './cluster.ts';

const STUDY = {
  horizon: 500,
  replicates: 40_000,
  // Slow enough to be caught in mid-run.
  generator: 'stdlib',
  keep: { traces: 2 },
  environment: { type: 'gaussian', means: [6, 5, 5.5] },
  policies: [{ type: 'ucb', width: [1, 2] }],
};

describe.skipIf(!serverProgram)('a queued run gives the bytes of a local one', () => {
  const cwd = scratch({ 'study.json': STUDY });

  test('when a worker is killed, and another leaves', async () => {
    const cluster = await startCluster();
    const killed = await cluster.worker();
    const run = cluster.run(cwd, 'workers');
    await cluster.midRun();
    await kill(killed.child);
    const leaving = await cluster.worker();
    await until(() => leaving.output.stderr.includes('Joined run'));
    await kill(leaving.child, 'SIGTERM');
    expect(await leaving.done).toMatchObject({ status: 130 });
    expect(run.child.exitCode).toBeNull();
    await cluster.worker();
    expect(await run.done).toMatchObject({ status: 0 });
    await expectLocalBytes(cwd, 'workers');
  });

  test('when the server is killed and comes back empty', async () => {
    const cluster = await startCluster();
    const worker = await cluster.worker();
    const run = cluster.run(cwd, 'server');
    await cluster.midRun();
    await cluster.killServer();
    await until(() => run.output.stderr.includes('Lost the queue server'));
    await cluster.restartServer();
    const outcome = await run.done;
    expect(outcome).toMatchObject({ status: 0, stderr: expect.stringContaining('Reconnected') });
    await expectLocalBytes(cwd, 'server');
    const written = [outcome, worker.output, readFileSync(join(cwd, 'server/run.json'), 'utf8')];
    expect(JSON.stringify(written)).not.toContain('secret');
  });

  test('when the coordinator is killed and started again', async () => {
    const cluster = await startCluster();
    await Promise.all([cluster.worker(), cluster.worker()]);
    const killed = cluster.run(cwd, 'coordinator');
    await cluster.midRun();
    await kill(killed.child);
    expect(await killed.done).toMatchObject({ signal: 'SIGKILL' });
    expect(await cluster.run(cwd, 'coordinator').done).toMatchObject({ status: 0 });
    await expectLocalBytes(cwd, 'coordinator');
  });
});

test.skipIf(!serverProgram)('Ctrl-C stops a run and a worker while the server is away', async () => {
  const cluster = await startCluster();
  const both = [await cluster.worker(), cluster.run(scratch({ 'study.json': STUDY }))];
  await cluster.midRun();
  await cluster.killServer();
  for (const { child, output, done } of both) {
    await until(() => output.stderr.includes('Lost the queue server'));
    child.kill('SIGINT');
    expect(await done).toMatchObject({ status: 130 });
  }
});
