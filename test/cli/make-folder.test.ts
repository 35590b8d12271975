import { existsSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeFolder } from '../../src/host/make-folder.ts';
import { scratch } from '../support/cli.ts';

test('makes parents, accepts a folder that exists, and refuses a file', () => {
  const folder = scratch({ file: '' });
  makeFolder(join(folder, 'a/b'));
  makeFolder(join(folder, 'a/b'));
  expect(existsSync(join(folder, 'a/b'))).toBe(true);
  expect(() => makeFolder(join(folder, 'file'))).toThrow('EEXIST');
});

test('fails in a working folder that has been removed', () => {
  const [home, gone] = [process.cwd(), scratch()];
  onTestFinished(() => process.chdir(home));
  process.chdir(gone);
  rmdirSync(gone);
  expect(() => makeFolder('./a/b')).toThrow('ENOENT');
});
