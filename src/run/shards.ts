import { InputError } from '../messages/errors.ts';
import type { Job, Jobs } from './job.ts';
import { endOf, type Span, without } from './spans.ts';

const MAX_SHARDS = 10_000;
/** Cells are split only as far as it takes to give each shard about this many parts. */
const PARTS_PER_SHARD = 16;

/** `index` counts from 1. */
export interface Shard {
  index: number;
  of: number;
}

export function parseShard(text: string): Shard {
  const [index, of] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= of && of <= MAX_SHARDS) return { index, of };
  throw new InputError(`shard: expected I/N with 1 <= I <= N <= ${MAX_SHARDS}, such as 2/8, not "${text}"`);
}

interface Part extends Span {
  job: Job;
  shard: number;
}

/**
 * Splits a study among shards, by the study alone. Parts are dealt in order of cost, so that alike ones are spread
 * evenly even where the guess at their cost is poor.
 */
function dealParts({ byKey }: Jobs, shards: number): Part[] {
  const jobs = [...byKey.values()];
  const partCost = jobs.reduce((sum, job) => sum + job.cost(job.total), 0) / (shards * PARTS_PER_SHARD);
  const parts = jobs.flatMap((job) => {
    const { total, plan } = job;
    const blockSize = plan.blockSizeAt(total - 1);
    const blocks = Math.ceil(total / blockSize);
    const cuts = job.adaptive || job.cost(total) <= partCost ? 1 : Math.min(blocks, shards);
    const edge = (cut: number) => Math.min(total, Math.floor((cut * blocks) / cuts) * blockSize);
    return Array.from({ length: cuts }, (_, cut) => ({ job, first: edge(cut), count: edge(cut + 1) - edge(cut) }));
  });
  return parts
    .sort((a, b) => b.job.cost(b.count) - a.job.cost(a.count))
    .map((part, at) => {
      const seat = at % shards;
      return { ...part, shard: Math.floor(at / shards) % 2 ? shards - seat : seat + 1 };
    });
}

/** Leaves pending only what falls to this shard. */
export function restrictToShard(jobs: Jobs, { index, of }: Shard): void {
  for (const part of dealParts(jobs, of)) {
    if (part.shard !== index) part.job.pending = without(part.job.pending, part);
  }
}

/** The shards whose work is still pending, in rising order. */
export function shardsLacking(jobs: Jobs, of: number): number[] {
  const lacking = dealParts(jobs, of).filter((part) =>
    part.job.pending.some((span) => span.first < endOf(part) && part.first < endOf(span)),
  );
  return [...new Set(lacking.map((part) => part.shard))].sort((a, b) => a - b);
}
