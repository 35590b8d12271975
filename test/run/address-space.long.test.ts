import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { cli, cliPath, root, scratch } from '../support/cli.ts';

const STUDY = {
  horizon: 50,
  replicates: 3000,
  environment: { type: 'empirical', file: 'sales.csv', arm: 'ad', reward: 'sales' },
  // Each policy and each delay makes a kernel of its own.
  feedback: { delay: [0, 1, 20] },
  policies: [{ type: 'ucb' }, { type: 'uniform' }, { module: join(root, 'examples/own/ucb-plus.ts') }],
};
const FILES = { 'study.json': STUDY, 'sales.csv': 'ad,sales\na,1\na,4\na,2\nb,3\nb,0\nb,9\n' };

function limited(gigabytes: number, cwd: string, ...args: string[]) {
  const script = `ulimit -v ${gigabytes * 2 ** 20} && exec "$@"`;
  return spawnSync('sh', ['-c', script, 'sh', process.execPath, ...args], { cwd, encoding: 'utf8' });
}

describe.skipIf(process.platform !== 'linux')('under ulimit -v', () => {
  const cwd = scratch(FILES);
  const bytes = (out: string) => readFileSync(join(cwd, out, 'summary.arrow'));
  async function expectUsualBytes(out: string) {
    expect(await cli(['run', 'study.json', '--out', 'free', '--workers', '1'], { cwd })).toMatchObject({ status: 0 });
    expect(bytes(out).equals(bytes('free'))).toBe(true);
  }

  test('the command gives the usual bytes', async () => {
    const { status, stderr } = limited(4, cwd, cliPath, 'run', 'study.json', '--out', 'command', '--workers', '2');
    expect(status, stderr).toBe(0);
    await expectUsualBytes('command');
  });

  test('the library does too, and lets its caller end', async () => {
    const library = JSON.stringify(pathToFileURL(join(root, 'dist/index.js')));
    const script = `import(${library}).then(({ simulate }) => simulate('study.json', { out: 'library', workers: 2 }))`;
    const { status, stderr } = limited(16, cwd, '-e', script);
    expect(status, stderr).toBe(0);
    await expectUsualBytes('library');
  });

  test('a worker that keeps dying is reported', () => {
    const cwd = scratch({
      ...FILES,
      'study.json': { ...STUDY, policies: [{ module: './exit.js' }] },
      'exit.js': 'export default { create: () => ({ choose: () => process.exit(7) }) };',
    });
    expect(limited(16, cwd, cliPath, 'run', 'study.json', '--workers', '1')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('crashed 3 times on cell 1: its process ended with code 7'),
    });
  });
});
