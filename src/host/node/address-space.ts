import { textIfAny } from './files.ts';

/**
 * Whether `ulimit -v` limits this process. V8 reserves up to 10 GB of addresses for each WebAssembly memory, however
 * small, so that it need not check accesses. Only a flag at the start of a process turns that off.
 */
export const isAddressSpaceLimited = (): boolean => /^Max address space +\d/m.test(textIfAny('/proc/self/limits'));
