import { existsSync, readFileSync } from 'node:fs';

const LIMITS = '/proc/self/limits';

/**
 * Whether `ulimit -v` limits this process. V8 reserves up to 10 GB of addresses for each WebAssembly memory, however
 * small, so that it need not check accesses. Only a flag at the start of a process turns that off.
 */
export const isAddressSpaceLimited = existsSync(LIMITS) && /^Max address space +\d/m.test(readFileSync(LIMITS, 'utf8'));
