import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { textIfAny } from './files.ts';

/** The tightest CPU quota, in cores, on this process's control groups and their parents. Node 20 ignores these. */
export function cpuQuota(root = '/'): number {
  let cores = Infinity;
  for (const line of textIfAny(join(root, 'proc/self/cgroup')).split('\n')) {
    const [, controllers, path] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
    if (path === undefined || (controllers && !controllers.split(',').includes('cpu'))) continue;
    const names = path.split('/').filter(Boolean);
    for (let depth = 0; depth <= names.length; depth++) {
      const read = (name: string) =>
        textIfAny(join(root, 'sys/fs/cgroup', controllers, ...names.slice(0, depth), name));
      const [quota, period] = controllers
        ? [read('cpu.cfs_quota_us'), read('cpu.cfs_period_us')]
        : read('cpu.max').split(' ');
      if (Number(quota) > 0 && Number(period) > 0) cores = Math.min(cores, Number(quota) / Number(period));
    }
  }
  return cores;
}

/** The cores that this process may really use. */
export function usableCores(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota()));
}
