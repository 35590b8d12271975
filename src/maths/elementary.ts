/**
 * Elementary functions in plain JavaScript. The last bits of `Math.pow`, `Math.log` and their kin differ between
 * runtimes, so whatever reaches a result or a cell's key uses these. Arithmetic and `Math.sqrt` are exact everywhere.
 */
import stdlibCos from '@stdlib/math-base-special-cos';
import stdlibExp from '@stdlib/math-base-special-exp';
import stdlibExpm1 from '@stdlib/math-base-special-expm1';
import stdlibLog from '@stdlib/math-base-special-ln';
import stdlibLog1p from '@stdlib/math-base-special-log1p';
import stdlibLog2 from '@stdlib/math-base-special-log2';
import stdlibLog10 from '@stdlib/math-base-special-log10';
import stdlibPow from '@stdlib/math-base-special-pow';

type Unary = (x: number) => number;

export const cos: Unary = stdlibCos;
export const exp: Unary = stdlibExp;
export const expm1: Unary = stdlibExpm1;
export const log: Unary = stdlibLog;
export const log1p: Unary = stdlibLog1p;
export const log2: Unary = stdlibLog2;
export const log10: Unary = stdlibLog10;

export const square: Unary = (x) => x * x;

/** A negative power of a whole number is one division, so that 10^-4 is the number written 0.0001. */
export function pow(base: number, exponent: number): number {
  const reciprocal = exponent < 0 ? stdlibPow(base, -exponent) : Number.NaN;
  return Number.isInteger(reciprocal) ? 1 / reciprocal : stdlibPow(base, exponent);
}

/** √(a² + b²), without overflow in the squares. */
export function hypot(a: number, b: number): number {
  const larger = Math.max(Math.abs(a), Math.abs(b));
  return larger > 0 && larger < Infinity ? larger * Math.sqrt(square(a / larger) + square(b / larger)) : larger;
}

/** The least power of two that is at least x. */
export const powerOfTwoAbove: Unary = (x) => 2 ** Math.ceil(log2(x));

/** The greatest power of two that is at most x, but at least 1, since it sizes blocks and tiles. */
export const powerOfTwoBelow: Unary = (x) => 2 ** Math.max(0, Math.floor(log2(x)));
