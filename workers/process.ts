import type { Message } from '../src/host/node/processes.ts';
import type { Request } from '../src/run/pool.ts';
import perform from './tasks.ts';

let kept: Request['resources']['data'] = {};

process.on('message', async ({ request, data = kept }: Message<Request>) => {
  kept = data;
  const reply = await perform({ ...request, resources: { ...request.resources, data: { ...data } } });
  // The send fails if the run has ended meanwhile, and then so does this process.
  process.send?.(reply, () => {});
});

// Ctrl-C reaches every process of the terminal. The run saves its work and ends this one itself.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());
