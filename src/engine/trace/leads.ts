import type { RunningStatistics } from '../../choice/statistics/running.ts';
import { knownSds } from '../../experiment/sample.ts';
import { defineFunction } from '../../kernel/control.ts';
import { each, eachLane, laneArray, max, min, pow, scratchArray, select, sqrt, variable } from '../../kernel/index.ts';
import type { Tracing } from './tracing.ts';

/**
 * Defines the function `leads`, which finds by how many standard errors the highest mean of each replicate leads its
 * nearest rival. A stopping rule then need not look at the many replicates whose lead is too small.
 */
export function traceLeads({ arms, fixed, table }: Tracing, statistics: RunningStatistics) {
  const known = fixed(({ facts }) => knownSds(facts) !== undefined);
  const sds = table(arms, ({ facts }) => knownSds(facts) ?? []);
  const [leads, means, variances] = [laneArray(1).exposed(), scratchArray(arms), scratchArray(arms)];
  defineFunction('leads', () =>
    eachLane(() => {
      const [top, topVariance] = [variable(Number.NEGATIVE_INFINITY), variable(0)];
      each(arms, (number) => {
        const arm = statistics.of(number);
        const { mean } = arm;
        const variance = known ? pow(sds.get(number).mul(arm.inverseRootN), 2) : arm.variance.div(arm.n.sub(1));
        means.set(number, mean);
        variances.set(number, variance);
        topVariance.set(select(mean.gt(top.get()), variance, topVariance.get()));
        top.set(max(top.get(), mean));
      });
      // Arms that tie with the leader, or of which nothing is known, are passed over: that only overstates the lead.
      const least = variable(Number.POSITIVE_INFINITY);
      each(arms, (arm) => {
        const gap = top.get().sub(means.get(arm));
        const squared = gap.mul(gap.div(topVariance.get().add(variances.get(arm))));
        least.set(min(least.get(), select(gap.gt(0), squared, Number.POSITIVE_INFINITY)));
      });
      leads.set(0, sqrt(least.get()));
    }),
  );
  return leads;
}
