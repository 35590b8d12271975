import * as maths from '../maths/elementary.ts';
import { ANYTHING, around, atCorners, rising, signOf } from './interval.ts';
import type { Type } from './node.ts';
import type { Arithmetic, Traits } from './operations.ts';
import { primitive } from './symbolic.ts';
import { lanewise, type Numeric, nodeOf, type Operand, type Real, real, select, typeAmong, Value } from './value.ts';

type Float = 'real' | 'single';

/** An operation on a float, and on any constants after it. */
const unary =
  (name: string, op = name as Arithmetic, ...constants: number[]) =>
  <T extends Float = 'real'>(x: Operand<T>): Value<T> => {
    const type = typeAmong([x]);
    if ((type as Type) === 'int') throw new Error(`${name} takes a real: convert the int with .real()`);
    return lanewise(
      op,
      type,
      [x, ...constants].map((operand) => nodeOf(type, operand as Operand<T>)),
    );
  };

export const sqrt = unary('sqrt');
/** Clears the sign bit, which is quicker than the instruction that V8 uses. */
export const abs = unary('abs', 'andnot', -0);
export const floor = unary('floor');
export const ceil = unary('ceil');

const extreme =
  (op: 'min' | 'max') =>
  <T extends Numeric = 'real'>(...operands: Operand<T>[]): Value<T> => {
    const type = typeAmong(operands);
    return operands
      .map((operand) => new Value<T>(nodeOf(type, operand)))
      .reduce((a, b) => {
        const scalar = type === 'int' && !a.node.varying && !b.node.varying;
        return scalar ? select(op === 'min' ? b.lt(a) : b.gt(a), b, a) : lanewise(op, type, [a.node, b.node]);
      });
  };

export const EXTREMES: Record<'min' | 'max', Traits> = {
  min: { bounds: (a, b) => around(Math.min(a.low, b.low), Math.min(a.high, b.high)), slopes: () => [1, 1], clamps: 1 },
  max: { bounds: (a, b) => around(Math.max(a.low, b.low), Math.max(a.high, b.high)), slopes: () => [1, 1], clamps: -1 },
};

/** A NaN passes through from the first operand, and is ignored in the others. */
export const min = extreme('min');
export const max = extreme('max');

/** c[0] + c[1] x + ..., by Estrin's scheme, whose short chains of operations overlap. */
export function polynomial<T extends Float>(x: Value<T>, coefficients: readonly number[]): Value<T> {
  let terms = coefficients.map((term) => new Value<T>(nodeOf(x.type, term as Operand<T>)));
  for (let power = x; terms.length > 1; power = power.mul(power)) {
    terms = terms.flatMap((term, i, all) => (i % 2 ? [] : [all[i + 1]?.mul(power).add(term) ?? term]));
  }
  return terms[0];
}

/** ln 2 in two parts, the first so short that its multiples are exact. */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const ATANH_SERIES = Array.from({ length: 10 }, (_, k) => 2 / (2 * k + 1));

/** The natural logarithm of a finite number of at least 1e-300; quicker than `log`, which takes any. */
export const logPositive = primitive(rising(maths.log, 0), (x: Real) => {
  // x = 4 p m, with p a power of two and m between √½ and √2; ln m = 2 atanh((m - 1) / (m + 1)).
  const power = x.mul(Math.SQRT2 / 4).and(Number.POSITIVE_INFINITY);
  const exponent = power
    .shr(52)
    .or(2 ** 52)
    .sub(2 ** 52 + 1021);
  const ratio = x.mul(0.25).sub(power).div(x.mul(0.25).add(power));
  return exponent.mul(Math.LN2).add(ratio.mul(polynomial(ratio.mul(ratio), ATANH_SERIES)));
});

export const logarithm = primitive(rising(maths.log, 0), (x: Real) => {
  const tiny = x.lt(1e-300);
  const finite = logPositive(select(tiny, x.mul(2 ** 100), x)).sub(select(tiny, 100 * Math.LN2, 0));
  const special = select(x.eq(0), Number.NEGATIVE_INFINITY, select(x.gt(0), x, Number.NaN));
  return select(x.gt(0).and(x.lt(Number.POSITIVE_INFINITY)), finite, special);
});

export const log = (x: Operand<'real'>): Real => logarithm(real(x));

const EXP_SERIES = [1];
for (let power = 1; power <= 13; power++) EXP_SERIES.push(EXP_SERIES[power - 1] / power);

const twoToThe = (whole: Real): Real => whole.add(2 ** 52 + 1023).shl(52);

// It gives no slope: overflow would tie values that differ.
const exponential = primitive({ bounds: rising(maths.exp).bounds }, (operand: Real) => {
  const x = min(max(operand, -750), 710);
  const twos = floor(x.mul(Math.LOG2E).add(0.5));
  const rest = x.sub(twos.mul(LN2_HIGH)).sub(twos.mul(LN2_LOW));
  // Two factors reach the subnormals and infinity, which one exponent field cannot.
  const half = floor(twos.mul(0.5));
  return polynomial(rest, EXP_SERIES)
    .mul(twoToThe(half))
    .mul(twoToThe(twos.sub(half)));
});

export const exp = (x: Operand<'real'>): Real => exponential(real(x));

export const POWER: Traits = {
  bounds: (base, exponent) => (base.low >= 0 ? atCorners(maths.pow)(base, exponent) : ANYTHING),
  slopes: (base, exponent) => [base.low >= 0 ? signOf(exponent) : Number.NaN, Number.NaN],
};

const anyPower = primitive(POWER, (base: Real, power: Real) => {
  const size = exp(power.mul(log(abs(base))));
  const odd = floor(power.mul(0.5)).mul(2).ne(power);
  const ofNegative = select(floor(power).eq(power), select(odd, size.neg(), size), Number.NaN);
  return select(power.eq(0), 1, select(base.lt(0), ofNegative, size));
});

/** As `**`: a negative base needs a whole exponent. */
export function pow(operand: Operand<'real'>, exponent: Operand<'real'>): Real {
  const base = real(operand);
  if (exponent === 0.5) return sqrt(base);
  if (typeof exponent === 'number' && Number.isInteger(exponent) && Math.abs(exponent) <= 8) {
    const product = Array.from({ length: Math.abs(exponent) }).reduce<Real>((so) => base.mul(so), real(1));
    return exponent < 0 ? real(1).div(product) : product;
  }
  return anyPower(base, real(exponent));
}
