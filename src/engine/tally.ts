import { slabFloats } from '../maths/slab.ts';
import { HistogramBuilder, mergeHistograms } from '../model/histogram.ts';
import { addToMoments, emptyMoments } from '../model/moments.ts';
import type { TallyWriter } from '../model/observer.ts';
import type { Moments, Tally } from '../model/tally.ts';

/** Replicate r counts in group r mod 64. */
export const SCORE_GROUPS = 64;

function mergeParts<Part>(into: Record<string, Part>, from: Record<string, Part>, merge: (a: Part, b: Part) => Part) {
  for (const [name, part] of Object.entries(from)) into[name] = name in into ? merge(into[name], part) : part;
}

/** May update `earlier` and keep parts of `later`. Rounding depends on the order. */
export function mergeTallies(earlier: Tally, later: Tally): Tally {
  earlier.replicates += later.replicates;
  mergeParts(earlier.moments, later.moments, (into, { count, mean, squares }) => {
    for (let i = 0; i < count.length; i++) addToMoments(into, i, count[i], mean[i], squares[i]);
    return into;
  });
  mergeParts(earlier.sums, later.sums, (into, from) => {
    for (let i = 0; i < from.length; i++) into[i] += from[i];
    return into;
  });
  mergeParts(earlier.histograms, later.histograms, mergeHistograms);
  return earlier;
}

/** A builder's tables take longer to allocate than a small block takes to fill them. */
const spareBuilders: HistogramBuilder[] = [];
const zeros = slabFloats();

export class TallyBuilder implements TallyWriter {
  private readonly parts: Pick<Tally, 'moments' | 'sums'> = { moments: {}, sums: {} };
  private readonly histograms: Record<string, HistogramBuilder> = {};

  moments(name: string, length: number): { add(index: number, value: number): void; all: Moments } {
    this.parts.moments[name] ??= emptyMoments(length);
    const all = this.parts.moments[name];
    return { add: (index, value) => addToMoments(all, index, 1, value, 0), all };
  }

  sums(name: string, length: number): Float64Array {
    this.parts.sums[name] ??= zeros(length);
    return this.parts.sums[name];
  }

  histogram(name: string): HistogramBuilder {
    this.histograms[name] ??= spareBuilders.pop() ?? new HistogramBuilder();
    return this.histograms[name];
  }

  finish(replicates: number): Tally {
    const histograms: Tally['histograms'] = {};
    for (const name in this.histograms) {
      histograms[name] = this.histograms[name].finish();
      spareBuilders.push(this.histograms[name]);
    }
    return { replicates, moments: this.parts.moments, sums: this.parts.sums, histograms };
  }
}

/** The other side of `companionOf`. */
export function addCompanion(tally: Tally, name: string, companion: Tally): void {
  for (const kind of ['moments', 'sums', 'histograms'] as const) {
    for (const [key, part] of Object.entries(companion[kind])) tally[kind][`${name}/${key}`] = part;
  }
}
