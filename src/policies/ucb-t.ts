import { definePolicy, indexRule, max, parameter, select, sqrt } from '../authoring.ts';
import { loadStudentQuantile, studentUpperQuantile } from '../choice/student-quantile.ts';
import * as maths from '../maths/elementary.ts';

export default definePolicy({
  type: 'ucb-t',
  summary: "The highest upper end of the two-sided Student-t interval, on each arm's own variance",
  source: 'Student (1908), The probable error of a mean; Kaelbling (1993), Learning in Embedded Systems',
  parameters: {
    level: parameter.number({ doc: 'The confidence level of the interval', default: 0.95, above: 0, below: 1 }),
  },
  warmup: 2,
  load: loadStudentQuantile,
  cost: ({ arms }) => 2 + maths.log2(arms),
  trace(setup) {
    const quantile = studentUpperQuantile(setup, ({ parameters }) => (1 - parameters.level) / 2);
    const factor = setup.statistics.ofCount((n) => {
      const freedom = max(n.sub(1), 1);
      return quantile(freedom).div(sqrt(n.mul(freedom)));
    });
    return indexRule(setup, {
      changes: 'never',
      // One reward gives no variance, so its interval has no end.
      index: (arm) => select(arm.n.lt(2), Number.POSITIVE_INFINITY, arm.mean.add(factor(arm).mul(sqrt(arm.squares)))),
    });
  },
});
