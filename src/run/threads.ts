import { Piscina } from 'piscina';
import { builtWorker } from '../host/built.ts';
import type { Reply, Request, Workers } from './pool.ts';

/** Workers as threads, which share the data that a study has loaded. */
export class Threads implements Workers {
  failure?: unknown;
  private readonly piscina: Piscina<Request, Reply>;

  constructor(size: number) {
    this.piscina = new Piscina({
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

  run(request: Request, signal?: AbortSignal): Promise<Reply> {
    return this.piscina.run(request, { signal });
  }

  destroy(): Promise<void> {
    return this.piscina.destroy();
  }
}
