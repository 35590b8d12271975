import { planCell } from '../../src/engine/index.ts';
import { loadStudy } from '../../src/study/index.ts';

/** The cells of a spec, each with its plan, for tests that choose their own blocks. */
export async function planCells(spec) {
  const { cells, resources } = await loadStudy({ replicates: 1, ...spec });
  return Promise.all(cells.map(async ({ cell }) => ({ cell, resources, plan: await planCell(cell, resources) })));
}
