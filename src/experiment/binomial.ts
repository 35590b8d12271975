import { logGamma } from '../maths/beta.ts';

const logFactorials = new Float64Array(1 << 16);

function logFactorial(k: number): number {
  if (k < 2) return 0;
  if (k >= logFactorials.length) return logGamma(k + 1);
  logFactorials[k] ||= logGamma(k + 1);
  return logFactorials[k];
}

export const logChoose = (n: number, k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k);
