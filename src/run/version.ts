import { version } from '../host/version.ts';

/** Set by the build to a hash of the source, so that two builds under one version number never share saved work. */
declare const SOURCE_HASH: string | undefined;

/** Work is shared, through checkpoints, shards or a queue, only between equal engines. */
export const ENGINE = typeof SOURCE_HASH === 'string' ? `${version}+${SOURCE_HASH}` : version;
