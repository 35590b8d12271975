import { floor, int, laneArray, min, real, select, variable, when } from '../kernel/index.ts';
import { SettingError } from '../messages/errors.ts';
import type { PolicyWrapper } from '../model/policy.ts';
import type { PolicyOptions } from '../model/settings.ts';

export function checkFloor({ floor: least = 0 }: PolicyOptions, arms: number): void {
  if (least * arms <= 1 + 1e-9) return;
  throw new SettingError(
    'policy.floor',
    `${arms} arms cannot each have ${least} of the traffic: the most is 1/${arms}`,
  );
}

/** Splits a share of the traffic equally at random: all of it during the burn-in, then K × floor. */
export const reservingTraffic: PolicyWrapper = (learner, { arms, fixed, input, random }) => {
  const [floored, burnsIn] = fixed(({ options }) => [Boolean(options.floor), Boolean(options.burnin)]);
  if (!floored && !burnsIn) return learner;
  const usualShare = input(({ options }) => Math.min(1, arms * (options.floor ?? 0)));
  const burnin = input(({ options, horizon }) => Math.min(options.burnin ?? 0, horizon)).int();
  const reserved = laneArray(1);
  const { chance } = learner;
  return {
    ...learner,
    choose(round) {
      const own = round.round.gt(burnin);
      const share = select(own, usualShare, 1);
      reserved.set(0, share);
      const arm = variable(int(0));
      const ask = () => arm.set(learner.choose({ ...round, step: min(round.step, round.round.sub(burnin).sub(1)) }));
      // A uniform that falls within the share is uniform there, and picks the arm too.
      const draw = () => {
        const place = floor(random.uniform().mul(real(arms).div(share)));
        arm.set(min(place, arms).int());
      };
      if (floored) {
        draw();
        when(arm.get().eq(arms), ask);
      } else {
        when(own.not(), draw);
        when(own, ask);
      }
      return arm.get();
    },
    chance: chance && ((arm) => real(1).sub(reserved.get()).mul(chance(arm)).add(reserved.get().div(arms))),
  };
};
