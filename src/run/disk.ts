import { getSystemErrorMap } from 'node:util';
import { RunError } from '../messages/errors.ts';

/** The cause of a failed file operation, in words; undefined for any other error. */
export function systemCause(error: unknown): string | undefined {
  const { errno, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall && errno ? (getSystemErrorMap().get(errno)?.[1] ?? (error as Error).message) : undefined;
}

/** Says what a failure of the disk means for a run into this folder. Any other error stays as it is. */
export function explainDisk(directory: string, error: unknown): unknown {
  const cause = systemCause(error);
  if (!cause) return error;
  return new RunError(`Cannot write to ${directory}: ${cause}. Once that is mended, the same command carries on`);
}
