import * as maths from '../maths/elementary.ts';
import { logPositive, polynomial, sqrt } from './math.ts';
import type { Traits } from './operations.ts';
import { primitive } from './symbolic.ts';
import { type Real, real, select } from './value.ts';

/** Numerators and denominators from Wichura (1988), "Algorithm AS 241: the percentage points of the normal distribution". */
const CENTRE = [
  [
    3.3871328727963665, 133.14166789178438, 1971.5909503065513, 13731.69376550946, 45921.95393154987, 67265.7709270087,
    33430.57558358813, 2509.0809287301227,
  ],
  [
    1.0, 42.31333070160091, 687.1870074920579, 5394.196021424751, 21213.794301586597, 39307.89580009271,
    28729.085735721943, 5226.495278852854,
  ],
];
const NEAR_TAIL = [
  [
    1.4234371107496835, 4.630337846156546, 5.769497221460691, 3.6478483247632045, 1.2704582524523684,
    0.2417807251774506, 0.022723844989269184, 0.0007745450142783414,
  ],
  [
    1.0, 2.053191626637759, 1.6763848301838038, 0.6897673349851, 0.14810397642748008, 0.015198666563616457,
    0.0005475938084995345, 1.0507500716444169e-9,
  ],
];
const FAR_TAIL = [
  [
    6.657904643501103, 5.463784911164114, 1.7848265399172913, 0.29656057182850487, 0.026532189526576124,
    0.0012426609473880784, 2.7115555687434876e-5, 2.0103343992922881e-7,
  ],
  [
    1.0, 0.599832206555888, 0.1369298809227358, 0.014875361290850615, 0.0007868691311456133, 1.8463183175100548e-5,
    1.421511758316446e-7, 2.0442631033899397e-15,
  ],
];

const ratio = (x: Real, [above, below]: number[][]): Real => polynomial(x, above).div(polynomial(x, below));

const TRAITS: Traits = {
  bounds: ({ low, high }) => ({ low: high <= 0.5 ? 0 : -40, high: 40, nan: low < 1e-300 || high > 0.5 }),
  slopes: () => [-1],
};

/** The z that a standard normal exceeds with this probability, from 1e-300 to ½, in double precision. */
export const normalUpperQuantile = primitive(TRAITS, (tail: Real) => {
  const fromMedian = real(0.5).sub(tail);
  const depth = sqrt(logPositive(tail).neg());
  const central = fromMedian.mul(ratio(real(maths.square(0.425)).sub(fromMedian.mul(fromMedian)), CENTRE));
  const outer = select(depth.le(5), ratio(depth.sub(1.6), NEAR_TAIL), ratio(depth.sub(5), FAR_TAIL));
  return select(fromMedian.le(0.425), central, outer);
});
