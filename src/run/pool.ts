import { Piscina } from 'piscina';
import { builtWorker } from '../host/built.ts';
import { type Bundle, bundlesOf } from '../host/bundles.ts';
import { describeThrown, InputError, RunError } from '../messages/errors.ts';
import type { Resources } from '../model/cell.ts';
import { usableCores } from './cores.ts';
import type { Executor, Task } from './task.ts';

const MAX_WORKERS = 1024;
const ATTEMPTS = 3;

export interface Request {
  task: Task;
  resources: Resources;
  /** The code of the modules among the resources. */
  bundles?: Bundle[];
  rounds?: Float64Array;
}

/** Errors lose their class between threads, so a cell's failure comes back as a value. A rejection means a crash. */
export type Reply = Uint8Array | { input: boolean; message: string };

/** Threads that outlive a run, so that the next one starts warm. Idle ones do not keep the process alive. */
class Threads {
  readonly piscina: Piscina<Request, Reply>;
  readonly size: number;
  users = 0;
  /** Why the last thread could not start, if none is left. */
  failure?: unknown;

  constructor(size: number) {
    this.size = size;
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
}

let warm: Threads | undefined;

function acquire(size: number): Threads {
  if (warm?.size !== size || warm.failure) {
    if (warm?.users === 0) void warm.piscina.destroy();
    warm = new Threads(size);
  }
  warm.users++;
  return warm;
}

async function release(threads: Threads): Promise<void> {
  if (--threads.users === 0 && threads !== warm) await threads.piscina.destroy();
}

export function checkWorkers(workers: number): number {
  if (Number.isInteger(workers) && workers >= 1 && workers <= MAX_WORKERS) return workers;
  throw new InputError(`workers: expected a whole number from 1 to ${MAX_WORKERS}, not ${workers}`);
}

/** Starts one thread at once, and the others when there are tasks for them. A crashed worker's task is tried again. */
export function localExecutor(workers = usableCores()): Executor {
  const threads = acquire(checkWorkers(workers));
  let closed: Promise<void> | undefined;
  return {
    workers,
    async run(task, resources, { signal, rounds } = {}) {
      const request = { task, resources, bundles: bundlesOf(resources), rounds };
      for (let attempt = 1; ; attempt++) {
        signal?.throwIfAborted();
        if (threads.failure) throw new RunError(`A worker cannot start: ${describeThrown(threads.failure)}`);
        let reply: Reply;
        try {
          reply = await threads.piscina.run(request, { signal });
        } catch (crash) {
          signal?.throwIfAborted();
          if (attempt < ATTEMPTS || threads.failure) continue;
          throw new RunError(`A worker crashed ${ATTEMPTS} times on ${cellsOf(task)}: ${describeThrown(crash)}`);
        }
        if (reply instanceof Uint8Array) return reply;
        throw new (reply.input ? InputError : RunError)(reply.message);
      }
    },
    close() {
      closed ??= release(threads);
      return closed;
    },
  };
}

function cellsOf({ pieces }: Task): string {
  const [first, last] = [pieces[0].number, pieces[pieces.length - 1].number];
  return first === last ? `cell ${first}` : `one of cells ${first} to ${last}`;
}
