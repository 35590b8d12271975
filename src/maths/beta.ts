import betainc from '@stdlib/math-base-special-betainc';
import gammaln from '@stdlib/math-base-special-gammaln';

export const logGamma = (x: number): number => gammaln(x);

export const logBeta = (a: number, b: number): number => gammaln(a) + gammaln(b) - gammaln(a + b);

/** The regularised incomplete beta function I_x(a, b). */
export const betaCdf = (x: number, a: number, b: number): number => betainc(x, a, b, true, false);
