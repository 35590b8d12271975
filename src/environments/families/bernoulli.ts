import { parameter } from '../../model/parameters.ts';
import { UNIT } from '../magnitude.ts';
import { expectedMeans, meansParameter } from '../means.ts';
import { coinSums } from '../sums.ts';
import { defineFamily } from './family.ts';

export default defineFamily({
  type: 'bernoulli',
  summary: "A reward of 1 with the arm's mean as its probability, else 0",
  fields: { mean: parameter.number({ doc: 'The probability of a 1', min: 0, max: 1 }) },
  parameters: { means: meansParameter([0, 1]) },
  armsOf: ({ means }) => expectedMeans(means).map((mean) => ({ mean })),
  meanOf: ({ mean }) => mean,
  limitsOf: () => [0, 1],
  sdAt: (_, mean) => Math.sqrt(mean * (1 - mean)),
  rangeAt: () => UNIT,
  needs: ['coin'],
  trace:
    () =>
    (_arm, mean, { coin }) =>
      coin.lt(mean).real(),
  sums: (_, streams) => coinSums(streams.sums),
});
