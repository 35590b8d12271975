import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const cliPath = join(root, 'dist/cli.js');

type Options = { cwd?: string; env?: Record<string, string>; node?: string };
type Outcome = { status: number | null; signal: string | null; stdout: string; stderr: string };

const children: ChildProcess[] = [];

/** Starts the built command, by default in a new scratch folder. `output` grows while it runs. */
export function startCli(args: string[], { cwd = scratch(), env, node = process.execPath }: Options = {}) {
  const child = spawn(node, [cliPath, ...args], { cwd, env: { ...process.env, ...env } });
  children.push(child);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject).on('close', (status, signal) => resolve({ status, signal, ...output }));
  });
  return { child, output, done };
}

export const cli = (args: string[], options?: Options) => startCli(args, options).done;

const folders: string[] = [];
afterAll(() => {
  // A test that timed out leaves its command running.
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A folder that holds these files, objects as JSON, and is removed after the test file. */
export function scratch(files: Record<string, string | Uint8Array | object> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'manyarms-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}
