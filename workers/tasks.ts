import type { Reply, Request } from '../src/run/pool.ts';

// Piscina tries `require` on this file, which under a loader such as tsx makes CommonJS copies of its static imports.
// Users' modules must meet the same engine as the one they import, so it is loaded as they are.
const loading = Promise.all([
  import('../src/run/perform.ts'),
  import('../src/run/spool.ts'),
  import('../src/engine/libraries.ts').then(({ offerLibrary }) => offerLibrary(() => import('../src/library.ts'))),
]);

export default async (request: Request): Promise<Reply> => {
  const [{ runTask }, { spoolFor }] = await loading;
  return runTask(request, spoolFor(request.resources));
};
