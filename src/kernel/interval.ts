/** Interval arithmetic, for proving things of an expression before it runs. */
export interface Interval {
  low: number;
  high: number;
  /** The value may also be NaN. */
  nan?: boolean;
}

export const ANYTHING: Interval = { low: -Infinity, high: Infinity, nan: true };

/** The least interval around these values. A NaN among them leaves nothing known. */
export const around = (...values: number[]): Interval =>
  values.some(Number.isNaN) ? ANYTHING : { low: Math.min(...values), high: Math.max(...values) };

/** 1 or -1 if no value has the other sign, else NaN. */
export const signOf = ({ low, high }: Interval): number => (low >= 0 ? 1 : high <= 0 ? -1 : Number.NaN);

export const isBounded = ({ low, high }: Interval): boolean => Number.isFinite(high - low);

/** The bounds and slope of a function that rises from `least` on, and is NaN below it. */
export const rising = (at: (x: number) => number, least = -Infinity) => ({
  bounds: ({ low, high }: Interval): Interval => ({ ...around(at(Math.max(low, least)), at(high)), nan: low < least }),
  slopes: () => [1],
});

/** The bounds of a function of two operands that is monotone in each. Infinite operands can make it NaN. */
export const atCorners =
  (at: (a: number, b: number) => number) =>
  (a: Interval, b: Interval): Interval => ({
    ...around(at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)),
    nan: !(isBounded(a) && isBounded(b)),
  });
