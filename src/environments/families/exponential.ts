import { logPositive } from '../../kernel/index.ts';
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
});
