import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { RunInfo } from '../src/results/format.ts';
import { figure, here, scratch, secondsFor, specFile, workload } from './measure.ts';

export const CLI = here('../dist/cli.js');
/** By way of a shell, since on Linux a direct child's peak memory starts at this process's size. */
export const node = (...args: string[]) =>
  promisify(execFile)('sh', ['-c', '"$@"; exit $?', 'sh', process.execPath, ...args], { maxBuffer: 2 ** 28 });
export const secondsOf = async (...args: string[]) => (await secondsFor(() => node(...args)))[0];
export const infoIn = (out: string): RunInfo => JSON.parse(readFileSync(join(out, 'run.json'), 'utf8'));
export const megabytes = (run: RunInfo) => run.peakMemoryBytes / 1e6;

/** A run through the command, into a new folder so that nothing is reused. `wall` includes the process's start. */
export async function run(spec: object | string, ...flags: string[]): Promise<RunInfo & { wall: number; out: string }> {
  const out = scratch();
  const wall = await secondsOf(CLI, 'run', typeof spec === 'string' ? spec : specFile(spec), '--out', out, ...flags);
  return { ...infoIn(out), wall, out };
}

export const ucb = (replicates: number, rest: object = {}) => ({ ...workload('two-ads-ucb'), replicates, ...rest });
export const sweep = (cells: number, replicates: number, rest: object = {}) =>
  ucb(replicates, { policies: [{ type: 'ucb', width: { from: 1, to: 3, points: cells } }], ...rest });
export const [ONE, TWO, FOUR] = ['--workers=1', '--workers=2', '--workers=4'];

/** What was measured, its value and the target. */
export type Row = [string, string, string?];
export const ratio = (a: number, b: number, unit = 's') =>
  `${figure(a / b)}x (${figure(a)} against ${figure(b)} ${unit})`;
export const percent = (share: number) => `${figure(100 * share)}%`;
