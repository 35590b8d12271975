import { setMaxListeners } from 'node:events';
import { createRequire } from 'node:module';
import type { Piscina } from 'piscina';
import { builtWorker } from '../built.ts';
import type { WorkerRequest, Workers } from '../types.ts';

/** Workers as threads, which share the data that a study has loaded. */
export class Threads<Reply> implements Workers<Reply> {
  failure?: unknown;
  private readonly piscina: Piscina<WorkerRequest, Reply>;

  constructor(size: number) {
    // Loaded here, since workers and commands that start no threads have a host too.
    const library: typeof import('piscina') = createRequire(import.meta.url)('piscina');
    this.piscina = new library.Piscina({
      filename: builtWorker('tasks'),
      minThreads: 1,
      maxThreads: size,
      idleTimeout: Infinity,
      // Left alone, V8 lets each thread's garbage grow with the machine's memory.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    // A thread that dies between tasks is replaced, and no work is lost. One that cannot start is not, and waiting
    // tasks would wait for ever.
    this.piscina.on('error', (error) => {
      if (this.piscina.threads.length > 0) return;
      this.failure = error;
      void this.piscina.destroy();
    });
  }

  run(request: WorkerRequest, signal?: AbortSignal): Promise<Reply> {
    if (signal) setMaxListeners(0, signal);
    return this.piscina.run(request, { signal });
  }

  destroy(): Promise<void> {
    return this.piscina.destroy();
  }
}
