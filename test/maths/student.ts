import { tTwoSided } from '../../src/maths/student.ts';

export function tCdf(t: number, freedom: number): number {
  const tail = tTwoSided(t, freedom) / 2;
  return t < 0 ? tail : 1 - tail;
}
