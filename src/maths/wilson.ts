/** Wilson's (1927) score interval for a rate seen in so many trials, at the normal quantile z. It stays within [0, 1]. */
export function wilsonInterval(rate: number, trials: number, z: number): [low: number, high: number] {
  const weight = (z * z) / trials;
  // The lower root of the score test's quadratic, in the form that is exact at 0 and keeps its digits near it.
  const lowEnd = (p: number) => (p * p) / (p + weight / 2 + Math.sqrt(weight * (p * (1 - p) + weight / 4)));
  return [lowEnd(rate), 1 - lowEnd(1 - rate)];
}

/**
 * The number of trials that would give a rate this standard error. That is its own count, or fewer where it has a
 * further source of error. A rate of 0 or 1 does not tell, and has the `counted` trials.
 */
export function effectiveTrials(rate: number, se: number, counted: number): number {
  return rate > 0 && rate < 1 && se > 0 ? Math.min(counted, 1 + (rate * (1 - rate)) / (se * se)) : counted;
}
