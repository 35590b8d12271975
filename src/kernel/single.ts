import { max, polynomial } from './math.ts';
import { reinterpret, type Single } from './value.ts';

/** Adding this leaves the nearest integer, with the bias of an exponent, in the low bits. */
const ROUNDER = 1.5 * 2 ** 23 + 127;
const SERIES = [1];
for (let power = 1; power <= 6; power++) SERIES.push((SERIES[power - 1] * Math.LN2) / power);

/** exp(x) in float32, for an x below 80. It goes no lower than 2^-100. */
export function singleExp(x: Single): Single {
  const twos = max(x.mul(Math.LOG2E), -100);
  const rounded = twos.add(ROUNDER);
  return polynomial(twos.sub(rounded.sub(ROUNDER)), SERIES).mul(
    reinterpret('single', reinterpret('int', rounded).shl(23)),
  );
}
