import { tQuantile } from './student.ts';

const known = new Map<number, number>();

/** The standard errors in half of a 95% interval around the mean of so many replicates: Student's t, NaN for one. */
export function errorsInMargin(replicates: number): number {
  if (!known.has(replicates)) known.set(replicates, replicates > 1 ? tQuantile(0.975, replicates - 1) : Number.NaN);
  return known.get(replicates) as number;
}
