import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { Host } from '../types.ts';
import { isAddressSpaceLimited } from './address-space.ts';
import { usableCores } from './cores.ts';
import { files } from './files.ts';
import { modules } from './modules.ts';
import { Processes } from './processes.ts';
import { Threads } from './threads.ts';

export const host: Host = {
  files,
  modules,
  hashing: {
    ofText: (text) => hash('sha256', text),
    async ofFile(location, signal) {
      const sum = createHash('sha256');
      for await (const chunk of createReadStream(location, { highWaterMark: 2 ** 20, signal })) sum.update(chunk);
      return sum.digest('hex');
    },
    crc32,
  },
  threads: {
    cores: usableCores,
    start: (size) => (isAddressSpaceLimited() ? new Processes(size) : new Threads(size)),
    sharedMemory: (bytes) => new SharedArrayBuffer(bytes),
    pause: () => setImmediate(),
    busySeconds: () => performance.eventLoopUtilization().active / 1000,
    peakMemoryBytes: () => 1024 * process.resourceUsage().maxRSS,
    hardware: () => ({
      cpu: cpus()[0]?.model ?? 'unknown',
      cores: usableCores(),
      memoryBytes: totalmem(),
      platform: `${process.platform} ${process.arch}`,
      node: process.version,
    }),
  },
};
