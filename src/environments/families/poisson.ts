import { real, sqrt } from '../../kernel/index.ts';
import { poissonDraw } from '../../kernel/samplers.ts';
import { parameter } from '../../model/parameters.ts';
import { NOT_NEGATIVE } from '../magnitude.ts';
import { expectedMeans, meansParameter } from '../means.ts';
import { defineFamily } from './family.ts';

const MAX_MEAN = 1e9;

export default defineFamily({
  type: 'poisson',
  summary: 'Poisson counts',
  fields: { mean: parameter.number({ doc: 'The mean count', min: 0, max: MAX_MEAN }) },
  parameters: { means: meansParameter([0, MAX_MEAN]) },
  armsOf: ({ means }) => expectedMeans(means).map((mean) => ({ mean })),
  meanOf: ({ mean }) => mean,
  limitsOf: () => [0, MAX_MEAN],
  sdAt: (_, mean) => Math.sqrt(mean),
  rangeAt: () => NOT_NEGATIVE,
  needs: ['stream'],
  trace:
    () =>
    (_arm, mean, { stream }) =>
      poissonDraw(stream, mean),
  sums: (_, streams) => ({
    hasSquares: false,
    lowerSd: (_, mean) => sqrt(mean),
    draw: (_, n, mean, centre) => ({
      centredSum: poissonDraw(streams.sums, n.mul(mean)).sub(n.mul(centre)),
      squares: real(0),
    }),
  }),
});
