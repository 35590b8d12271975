/** The user's input cannot be run. The message names the place and the cause; the command exits with 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A valid study failed while running, for a reason that the message explains; the command exits with 1. */
export class RunError extends Error {
  override name = 'RunError';
}

/** A setting that does not fit the rest of its cell. Whoever knows where it stands in the spec adds that place. */
export class SettingError extends InputError {
  /** The key within the cell, such as `policy.trials` or `environment.sds`. */
  readonly key: string;
  readonly reason: string;

  constructor(key: string, reason: string) {
    super(`${key}: ${reason}`);
    this.key = key;
    this.reason = reason;
  }
}

/** Users' code may throw anything. */
export const describeThrown = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));
