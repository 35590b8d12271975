import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect as connectQueue } from '../../src/queue/connection.ts';
import { scratch } from '../support/cli.ts';
import { expectLocalBytes, kill, serverProgram, startCluster, until } from './cluster.ts';

const STUDY = { horizon: 20, replicates: 50, environment: { type: 'gaussian', means: [6, 5] }, policies: ['ucb'] };

/** A study of data files that are each of about this size. */
function withData(...megabytes: number[]) {
  const rows = (seed: number) => `a,${seed},${'x'.repeat(500)}\nb,2,${'y'.repeat(500)}\n`;
  const files = megabytes.map((size, i) => [`${i}.csv`, `ad,sales,note\n${rows(i).repeat(1000 * size)}`]);
  const environment = files.map(([file]) => ({ type: 'empirical', file, arm: 'ad', reward: 'sales' }));
  return scratch({ ...Object.fromEntries(files), 'study.json': { ...STUDY, environment } });
}

test('rediss:// names its host to the server', async () => {
  const names: string[] = [];
  const server = createTlsServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error('no certificate'));
    },
  }).listen(0, 'localhost');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await expect(connectQueue(`rediss://localhost:${port}`, {})).rejects.toThrow('Cannot connect');
  expect(names[0]).toBe('localhost');
});

describe.skipIf(!serverProgram)('on a server', () => {
  test('a reply and a file pass a limit on values that is below their size', async () => {
    const cluster = await startCluster('--proto-max-bulk-len', '1mb', '--client-query-buffer-limit', '1mb');
    const environment = { type: 'empirical', file: 'big.csv', arm: 'ad', reward: 'sales' };
    const cwd = scratch({
      'big.csv': `ad,sales,note\n${`a,1,${'x'.repeat(1000)}\nb,2,y\n`.repeat(2000)}`,
      'study.json': { ...STUDY, environment, horizon: 40_000, replicates: 8, keep: { traces: 8 } },
    });
    await cluster.worker();
    expect(await cluster.run(cwd).done).toMatchObject({ status: 0 });
    await expectLocalBytes(cwd);
  });

  test('what is on the server is kept from expiring during a slow upload', async () => {
    const cluster = await startCluster();
    let [bytes, isSlow] = [0, true];
    const proxy = createServer((client) => {
      const server = connect(cluster.port, '127.0.0.1').on('error', () => {});
      server.pipe(client.on('error', () => {}));
      client.on('close', () => server.destroy());
      client.on('data', (data) => {
        server.write(data);
        bytes += data.length;
        if (!isSlow) return;
        client.pause();
        setTimeout(() => client.resume(), data.length / 1000);
      });
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void proxy.close());
    await once(proxy, 'listening');
    const slowUrl = cluster.url.replace(/\d+$/, String((proxy.address() as AddressInfo).port));
    const run = cluster.start(['run', 'study.json'], { cwd: withData(0.01, 10) }, slowUrl);

    await until(async () => (await cluster.redis.keys('*:file:*')).length === 2);
    const keys = await cluster.redis.keys('manyarms:run:*');
    for (const key of keys) await cluster.redis.pexpire(key, 20_000);
    await until(async () => Math.min(...(await Promise.all(keys.map((key) => cluster.redis.pttl(key))))) > 20_000);
    expect(bytes).toBeLessThan(10e6);
    isSlow = false;
    await cluster.worker();
    expect(await run.done).toMatchObject({ status: 0 });
    expect(bytes).toBeLessThan(11e6);
  });

  test.each([
    ['allkeys-lru', /keeps evicting.*maxmemory 6\.00M, maxmemory-policy allkeys-lru/],
    ['noeviction', /OOM command not allowed/],
  ])('data that do not fit under %s end the run with the cause', async (policy, cause) => {
    const cluster = await startCluster('--maxmemory', '6mb', '--maxmemory-policy', policy);
    expect(await cluster.run(withData(8)).done).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
  });

  test.each(['manyarms:tasks-*:wait', 'manyarms:tasks-*:*-*-*'])('a run outlives the loss of %s', async (pattern) => {
    const cluster = await startCluster();
    const run = cluster.run(scratch({ 'study.json': STUDY }));
    await until(async () => (await cluster.redis.keys(pattern)).length);
    await cluster.redis.del(await cluster.redis.keys(pattern));
    await cluster.worker();
    expect(await run.done).toMatchObject({ status: 0 });
  });

  test('a worker ends with the cause if its ACL forbids what it needs, and runs with the rights that it names', async () => {
    const cluster = await startCluster();
    const rights = ['~manyarms:*', '+@all', '-@dangerous', '+info'];
    async function urlFor(name: string, ...less: string[]) {
      await cluster.redis.call('acl', 'setuser', name, 'on', '>word', ...rights, ...less);
      return `redis://${name}:word@127.0.0.1:${cluster.port}`;
    }
    const worker = ['worker', '--workers', '1'];
    for (const less of ['-@scripting', '-rpoplpush']) {
      const { status, stderr } = await cluster.start(worker, {}, await urlFor(less.slice(2), less)).done;
      expect({ status, stderr }).toMatchObject({ status: 1, stderr: expect.stringMatching(/no permissions to run/) });
      expect(stderr).toContain(rights.join(' '));
    }
    const url = await urlFor('enough');
    cluster.start(worker, {}, url);
    expect(await cluster.start(['run', 'study.json'], { cwd: withData(0.01) }, url).done).toMatchObject({ status: 0 });
  });

  test('an interrupted run takes its jobs away, and all that a killed one leaves expires', async () => {
    const { redis, run } = await startCluster();
    const cwd = withData(0.01);
    const jobs = () => redis.keys('manyarms:tasks-*:*-*-*');
    async function stop(signal: NodeJS.Signals) {
      const { child } = run(cwd);
      // Stopped at rest: a job gets its expiry just after it is added.
      await until(async () => (await jobs()).length === 1 && (await redis.pttl((await jobs())[0])) > 0);
      await kill(child, signal);
    }
    await stop('SIGINT');
    expect(await jobs()).toEqual([]);
    await stop('SIGKILL');
    for (const key of await redis.keys('*')) expect(await redis.pttl(key), key).toBeGreaterThan(0);
  });
});
