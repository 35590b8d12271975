import { existsSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type AsyncRecordBatchFileReader,
  type RecordBatch,
  RecordBatchReader,
  type Schema,
  Table,
  tableFromIPC,
} from 'apache-arrow';
import { InputError } from '../messages/errors.ts';
import { requireFolder } from './files.ts';
import { decodeMetadata, identityOf, type Metadata, type RunInfo, TABLES, type TableName } from './format.ts';
import { withUnknownsAsNaN } from './unknowns.ts';

export interface Results extends Metadata {
  curves: Table;
  summary: Table;
  arms: Table;
  comparisons: Table;
  /** Each cell's resolved settings, as JSON in the column `settings`. */
  cells: Table;
  traces?: Table;
  replicates?: Table;
  throughput?: Table;
  /** Timings and hardware, where `run.json` is at hand. */
  run?: RunInfo;
}

/** A table on disk, to be read a batch at a time. */
export interface OpenTable {
  schema: Schema;
  metadata: Metadata;
  batches(): AsyncGenerator<RecordBatch>;
  close(): Promise<void>;
}

export const tablePath = (directory: string, name: TableName) => join(directory, `${name}.arrow`);

/** Opens one table without loading it; undefined if the folder has none of that name. */
export async function openTable(directory: string, name: TableName): Promise<OpenTable | undefined> {
  const path = tablePath(directory, name);
  if (!existsSync(path)) return undefined;
  const damaged = () => new InputError(`${path} is damaged or is not an Arrow file`);
  const file = await open(path).catch((error: Error) => {
    throw new InputError(`Cannot read ${path}: ${error.message}`);
  });
  try {
    // Arrow takes an empty or cut-off file for an empty table, so look for the mark that ends a whole one.
    const { size } = await file.stat();
    const { buffer } = await file.read(Buffer.alloc(6), 0, 6, Math.max(0, size - 6));
    if (buffer.toString() !== 'ARROW1') throw damaged();
    const reader = (await RecordBatchReader.from(file)) as AsyncRecordBatchFileReader;
    const { schema } = await reader.open({ autoDestroy: false });
    return {
      schema,
      metadata: decodeMetadata(schema.metadata, path),
      async *batches() {
        for (let index = 0; index < reader.numRecordBatches; index++) {
          const batch = await reader.readRecordBatch(index).catch(() => null);
          if (!batch) throw damaged();
          yield batch;
        }
      },
      close: () => file.close(),
    };
  } catch (error) {
    await file.close();
    throw error instanceof InputError ? error : damaged();
  }
}

/** Loads one table; undefined if the folder has none of that name. */
export async function readTable(directory: string, name: TableName): Promise<Table | undefined> {
  const table = await openTable(directory, name);
  if (!table) return undefined;
  try {
    const batches: RecordBatch[] = [];
    for await (const batch of table.batches()) batches.push(batch);
    return withUnknownsAsNaN(new Table(table.schema, batches));
  } finally {
    await table.close();
  }
}

export const tableFrom = (bytes: Uint8Array): Table => withUnknownsAsNaN(tableFromIPC(bytes));

export async function readRunInfo(directory: string): Promise<RunInfo | undefined> {
  try {
    const info = JSON.parse(await readFile(join(directory, 'run.json'), 'utf8'));
    return typeof info.manyarms === 'string' ? info : undefined;
  } catch {
    return undefined;
  }
}

/** Checks that the tables are all there and come from one study. */
export function gatherResults(tables: Partial<Record<TableName, Table>>, source: string, run?: RunInfo): Results {
  const { curves, summary, arms, comparisons, cells, throughput, ...kept } = tables;
  if (!summary && run?.shard) {
    throw new InputError(`${source} is shard ${run.shard} of a study; join the shards with manyarms merge`);
  }
  if (!summary) throw new InputError(`${source} holds no finished results: it has no summary.arrow`);
  if (!curves || !arms || !comparisons || !cells) {
    const missing = Object.entries({ curves, arms, comparisons, cells }).find(([, table]) => !table)?.[0];
    throw new InputError(`${source} has no ${missing}.arrow; run the study again to restore it`);
  }
  const metadata = decodeMetadata(summary.schema.metadata, source);
  const belongs = (table: Table) => identityOf(decodeMetadata(table.schema.metadata, source)) === identityOf(metadata);
  for (const [name, table] of Object.entries({ curves, arms, comparisons, cells, ...kept })) {
    if (!belongs(table)) {
      throw new InputError(`${source}: ${name}.arrow and summary.arrow come from different studies; run it again`);
    }
  }
  const timed = throughput && belongs(throughput) ? { throughput } : {};
  return { ...metadata, curves, summary, arms, comparisons, cells, ...kept, ...timed, ...(run && { run }) };
}

/** Loads the results that `manyarms run` saved in a folder. */
export async function readResults(directory: string): Promise<Results> {
  requireFolder(directory);
  const tables: Partial<Record<TableName, Table>> = {};
  for (const name of TABLES) {
    const table = await readTable(directory, name);
    if (table) tables[name] = table;
  }
  return gatherResults(tables, directory, await readRunInfo(directory));
}
