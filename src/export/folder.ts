import { accessSync, constants } from 'node:fs';
import { makeFolder } from '../host/make-folder.ts';
import { InputError } from '../messages/errors.ts';

/** Makes a folder that the user named, and refuses it if it cannot take files. */
export function writableFolder(path: string): void {
  try {
    makeFolder(path);
    accessSync(path, constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write to ${path}: ${(error as Error).message}`);
  }
}
