import { min, polynomial, type Real, real, select } from '../kernel/index.ts';
import { normalUpperQuantile } from '../kernel/normal-quantile.ts';
import type { Inputs } from '../model/inputs.ts';

/** From here up, the expansion of Abramowitz and Stegun's 26.7.5 is good to 1e-8 even at a tail of 1e-9. */
const MANY_DEGREES = 300;
const EXPANSION = [
  { terms: [1, 1], divisor: 4 },
  { terms: [3, 16, 5], divisor: 96 },
  { terms: [-15, 17, 19, 3], divisor: 384 },
  { terms: [-945, -1920, 1482, 776, 79], divisor: 92160 },
];

let student: typeof import('../maths/student.ts');
let latest = { tail: Number.NaN, quantiles: [0] };

export async function loadStudentQuantile(): Promise<void> {
  student ??= await import('../maths/student.ts');
}

function fewDegrees(tail: number): number[] {
  if (tail !== latest.tail) {
    latest = { tail, quantiles: Array.from({ length: MANY_DEGREES }, (_, i) => -student.tQuantile(tail, i + 1)) };
  }
  return latest.quantiles;
}

/** The value that Student's t exceeds with the cell's probability, for whole degrees of freedom. Load it first. */
export function studentUpperQuantile<Setting>(
  { input, table }: Inputs<Setting>,
  tailOf: (setting: Setting) => number,
): (freedom: Real) => Real {
  const [tail, listed] = [input(tailOf), table(MANY_DEGREES, (setting) => fewDegrees(tailOf(setting)))];
  return (freedom) => {
    const z = normalUpperQuantile(tail);
    const correction = EXPANSION.reduceRight(
      (sum, { terms, divisor }) => sum.add(polynomial(z.mul(z), terms).div(divisor)).div(freedom),
      real(0),
    );
    const few = listed.get(min(freedom, MANY_DEGREES).sub(1).int());
    return select(freedom.le(MANY_DEGREES), few, z.mul(correction.add(1)));
  };
}
