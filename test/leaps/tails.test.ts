import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DRAW_DEVIATIONS } from '../../src/choice/thinning.ts';
import { betaCdf } from '../../src/maths/beta.ts';

it("no Beta draw of a whole leap falls below the leader's bound, by stdlib's distribution function", () => {
  const count = fc.integer({ min: 0, max: 700 }).map((hundredths) => Math.floor(10 ** (hundredths / 100)));
  fc.assert(
    fc.property(count, count, (a, b) => {
      const [mean, n] = [a / (a + b), a + b];
      const widest = Math.min(mean, 0.5);
      const bound = mean - DRAW_DEVIATIONS * Math.sqrt((widest * (1 - widest)) / n);
      expect(2e9 * betaCdf(Math.max(0, bound), a, b)).toBeLessThan(3e-13);
    }),
    { seed: 1, numRuns: 500 },
  );
});
