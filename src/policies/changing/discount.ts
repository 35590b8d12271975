import {
  type Arm,
  each,
  exp,
  type Int,
  laneArray,
  max,
  min,
  type Play,
  type PolicySetup,
  parameter,
  type Real,
  real,
  select,
  sqrt,
} from '../../authoring.ts';
import * as maths from '../../maths/elementary.ts';
import type { PolicySetting } from '../../model/policy.ts';

export const discountParameters = {
  discount: parameter.number({
    doc: 'Each new reward multiplies the weight of all earlier ones, of every arm, by this; by default 1 − 1 / (4 √T)',
    optional: true,
    min: 0.001,
    max: 1,
  }),
};

const discountOf = ({ parameters, horizon }: PolicySetting<typeof discountParameters>): number =>
  parameters.discount ?? 1 - 1 / (4 * Math.sqrt(horizon));

/** Counts fade no further, so that 1 / √n stays finite. */
const FADED = 1e-200;

/** Counts and means in which a reward weighs `discount` to the power of the rewards learnt since. */
export function discounted<P extends typeof discountParameters>(typed: PolicySetup<P>) {
  const { arms, input } = typed as unknown as PolicySetup<typeof discountParameters>;
  const discount = input(discountOf);
  const logDiscount = input((setting) => maths.log(discountOf(setting)));
  const [counts, means, inverseRoots] = [0, 1, 2].map(() => laneArray(arms));

  return {
    of(number: Int) {
      const [n, mean] = [counts.get(number), means.get(number)];
      return { number, n, mean, sum: n.mul(mean), inverseRootN: inverseRoots.get(number) } as Arm;
    },
    /** The counts of all arms together, after t rewards. */
    total: (t: Real): Real =>
      select(
        discount.lt(1),
        real(1)
          .sub(exp(t.mul(logDiscount)))
          .div(real(1).sub(discount)),
        t,
      ),
    learn({ arm, reward }: Play): void {
      each(arms, (other) => {
        counts.set(other, max(counts.get(other).mul(discount), FADED));
        inverseRoots.set(other, min(inverseRoots.get(other).mul(real(1).div(sqrt(discount))), maths.pow(FADED, -0.5)));
      });
      const share = real(1).div(counts.add(arm, 1));
      means.add(arm, reward.sub(means.get(arm)).mul(share));
      inverseRoots.set(arm, sqrt(share));
    },
  };
}
