import type { Table } from 'apache-arrow';
import { type LoadOptions, loadStudy, type Spec } from '../study/index.ts';
import type { ThroughputOptions } from './benchmark.ts';

export type BenchmarkOptions = LoadOptions & ThroughputOptions;

/** Measures the rounds a second of each cell of a study, and returns the `throughput` table. */
export async function benchmark(spec: string | Spec, options: BenchmarkOptions = {}): Promise<Table> {
  const [study, { benchmarkStudy }] = await Promise.all([loadStudy(spec, options), import('./benchmark.ts')]);
  return benchmarkStudy(study, options);
}
