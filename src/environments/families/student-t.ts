import { sqrt } from '../../kernel/index.ts';
import { chiSquareDraw } from '../../kernel/samplers.ts';
import { parameter } from '../../model/parameters.ts';
import { anyNumber, LARGEST } from '../magnitude.ts';
import { expectedMeans, meansParameter } from '../means.ts';
import { defineFamily } from './family.ts';

const shape = {
  df: parameter.number({
    doc: 'Degrees of freedom; the mean exists above 1, the variance above 2',
    above: 1,
    max: 1e15,
  }),
  scale: parameter.number({
    doc: 'The scale, which is less than the standard deviation',
    default: 1,
    min: 0,
    max: 1e50,
  }),
};

export default defineFamily({
  type: 'student-t',
  summary: 'Heavy tails: the mean plus `scale` times a Student-t draw',
  fields: { mean: anyNumber('The mean'), ...shape },
  parameters: { means: meansParameter([-LARGEST, LARGEST]), ...shape },
  armsOf: ({ means, df, scale }) => expectedMeans(means).map((mean) => ({ mean, df, scale })),
  meanOf: ({ mean }) => mean,
  sdAt: ({ df, scale }) => (df > 2 ? scale * Math.sqrt(df / (df - 2)) : scale),
  needs: ['normal', 'stream'],
  trace({ each }) {
    const [df, scale] = [each((arm) => arm.df), each((arm) => arm.scale)];
    return (arm, mean, { normal, stream }) => {
      const chiSquare = chiSquareDraw(stream, df(arm));
      const stretch = sqrt(df(arm).div(chiSquare));
      return mean.add(scale(arm).mul(normal).mul(stretch));
    };
  },
});
