import { max, select, sqrt } from '../../kernel/index.ts';
import { chiSquareDraw } from '../../kernel/samplers.ts';
import { SettingError } from '../../messages/errors.ts';
import { parameter } from '../../model/parameters.ts';
import { checkLength } from '../lists.ts';
import { anyNumber, LARGEST } from '../magnitude.ts';
import { expectedMeans, meansParameter } from '../means.ts';
import { defineFamily } from './family.ts';

const SD = { min: 0, max: LARGEST };

export default defineFamily({
  type: 'gaussian',
  summary: 'Normal rewards, never clipped',
  fields: { mean: anyNumber('The mean'), sd: parameter.number({ doc: 'The standard deviation', default: 1, ...SD }) },
  parameters: {
    means: meansParameter([-LARGEST, LARGEST]),
    sd: parameter.number({ doc: "Every arm's standard deviation; 1 unless `sds` is given", optional: true, ...SD }),
    sds: parameter.list(parameter.number({ doc: 'A standard deviation', ...SD }), {
      doc: 'A standard deviation for each arm',
      optional: true,
    }),
  },
  armsOf({ means, sd, sds }) {
    if (sds && sd !== undefined) throw new SettingError('environment.sds', 'give sd or sds, not both');
    const arms = expectedMeans(means).map((mean, arm) => ({ mean, sd: sds?.[arm] ?? sd ?? 1 }));
    checkLength('sds', sds, arms.length);
    return arms;
  },
  meanOf: ({ mean }) => mean,
  sdAt: ({ sd }) => sd,
  needs: ['normal'],
  trace({ each }) {
    const sd = each((arm) => arm.sd);
    return (arm, mean, { normal }) => mean.add(sd(arm).mul(normal));
  },
  sums({ each }, streams) {
    const sd = each((arm) => arm.sd);
    return {
      hasSquares: true,
      lowerSd: sd,
      draw(arm, n, mean, centre) {
        const chiSquare = select(n.gt(1), chiSquareDraw(streams.spreads, max(n.sub(1), 1)), 0);
        const noise = sd(arm).mul(sqrt(n)).mul(streams.sums.normal());
        return { centredSum: n.mul(mean.sub(centre)).add(noise), squares: sd(arm).mul(sd(arm)).mul(chiSquare) };
      },
    };
  },
});
