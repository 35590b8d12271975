import { gammaShape, gammas, logPositive, max, real, select } from '../../kernel/index.ts';
import { parameter } from '../../model/parameters.ts';
import { LARGEST, NOT_NEGATIVE } from '../magnitude.ts';
import { expectedMeans, meansParameter } from '../means.ts';
import { defineFamily } from './family.ts';

export default defineFamily({
  type: 'exponential',
  summary: 'Exponential rewards, whose mean is 1 / rate',
  fields: { mean: parameter.number({ doc: 'The mean', min: 0, max: LARGEST }) },
  parameters: { means: meansParameter([0, LARGEST]) },
  armsOf: ({ means }) => expectedMeans(means).map((mean) => ({ mean })),
  meanOf: ({ mean }) => mean,
  limitsOf: () => [0, LARGEST],
  sdAt: (_, mean) => mean,
  rangeAt: () => NOT_NEGATIVE,
  needs: ['uniform'],
  trace:
    () =>
    (_arm, mean, { uniform }) =>
      logPositive(uniform).neg().mul(mean),
  sums: (_, streams) => ({
    hasSquares: false,
    lowerSd: (_, mean) => mean,
    draw(_, n, mean, centre) {
      const [gamma] = gammas(streams.sums, [gammaShape(max(n, 1))]);
      return { centredSum: select(n.gt(0), gamma.mul(mean), 0).sub(n.mul(centre)), squares: real(0) };
    },
  }),
});
