import type { Table } from 'apache-arrow';
import { joinBytes } from '../host/bytes.ts';
import type { TableName } from '../results/format.ts';
import type { Results } from '../results/gather.ts';
import { execute, type Run } from './execute.ts';
import { planJobs } from './job.ts';

/** Runs a study without touching the disk. The tables are read from the very bytes that files would hold. */
export async function executeInMemory(run: Run): Promise<Results> {
  const files = new Map<TableName, Uint8Array[]>();
  const info = await execute(run, await planJobs(run.study, run.signal), undefined, (name) => {
    const chunks: Uint8Array[] = [];
    files.set(name, chunks);
    return (bytes) => chunks.push(new Uint8Array(bytes));
  });
  const { gatherResults, tableFrom } = await import('../results/gather.ts');
  const tables: Partial<Record<TableName, Table>> = {};
  for (const [name, chunks] of files) tables[name] = tableFrom(joinBytes(chunks.splice(0)));
  return gatherResults(tables, run.study.name, info);
}
