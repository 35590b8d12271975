import type { Argv, CommandModule } from 'yargs';
import { serveQueue } from '../../queue/index.ts';
import { givenOnce } from '../command-line.ts';
import { interruption } from '../interruption.ts';

const builder = (yargs: Argv) =>
  yargs
    .options({
      queue: { type: 'string', demandOption: true, requiresArg: true, describe: 'The server, as redis://HOST:PORT' },
      workers: { type: 'number', requiresArg: true, describe: 'Threads (default: the usable cores)' },
      allow: { type: 'string', array: true, requiresArg: true, describe: 'Folders whose modules it may run' },
      idle: { type: 'number', requiresArg: true, describe: 'Leave after this many seconds without a task' },
    })
    .check(givenOnce('queue', 'workers', 'idle'));

export default {
  command: 'worker',
  describe: 'Run the tasks that `run --queue` puts on a Valkey or Redis server',
  builder,
  handler: ({ queue, workers, allow, idle }) =>
    serveQueue(queue, { workers, allow, idle, signal: interruption(), onMessage: console.error }),
} satisfies CommandModule<object, Awaited<ReturnType<typeof builder>['argv']>>;
