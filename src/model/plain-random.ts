/** A replicate's own seeded stream, for modules in plain TypeScript. */
export interface PlainRandom {
  /** Strictly between 0 and 1. */
  uniform(): number;
  /** Standard normal. */
  normal(): number;
  /** One of 0, 1, ..., count - 1. */
  below(count: number): number;
}
