/** What any policy can be given beside its own parameters. Each wraps a policy, or returns it where it does not apply. */
import { highest } from '../../choice/index/scan.ts';
import { around } from '../../choice/streak.ts';
import { ensure, floor, int, laneArray, min, real, select, variable, when } from '../../kernel/index.ts';
import type { Policy, PolicySetup, Round } from '../../model/policy.ts';
import { hasRandomDelay, isImmediate } from '../../model/timing.ts';

type Wrapper = (policy: Policy, setup: PolicySetup) => Policy;

export const checkingArms: Wrapper = (policy, { arms }) => ({
  ...policy,
  choose: around(policy.choose, (_, ask) => {
    const arm = int(ask());
    ensure(arm.ge(0).and(arm.lt(arms)), `the policy chose no valid arm: it must be from 0 to ${arms - 1}`);
    return arm;
  }),
});

/** Plays one of the arms with no learnt reward, for as long as there are any. */
const waitingForEveryArm: Wrapper = (policy, setup) => {
  const { arms, fixed, statistics } = setup;
  if (!fixed((cell) => cell.needsEveryArm && !(isImmediate(cell.feedback) && cell.options.warmup))) return policy;
  // Where the warm-up's rewards come first and in order, all replicates wait alike and need no mask.
  const inTurn = fixed(({ feedback, options }) => !hasRandomDelay(feedback) && Boolean(options.warmup));
  return {
    ...policy,
    choose(round) {
      const [arm, waiting] = [variable(int(0)), inTurn ? round.t.lt(arms) : statistics.unseen().gt(0)];
      when(waiting, () => arm.set(highest(setup, (other) => statistics.of(other).n.eq(0).real())));
      when(waiting.not(), () => arm.set(policy.choose(round)));
      return arm.get();
    },
  };
};

/** Splits a share of the traffic equally at random: all of it during the burn-in, then K × floor. */
const reservingTraffic: Wrapper = (policy, { arms, fixed, input, random }) => {
  const [floored, burnsIn] = fixed(({ options }) => [Boolean(options.floor), Boolean(options.burnin)]);
  if (!floored && !burnsIn) return policy;
  const usualShare = input(({ options }) => Math.min(1, arms * (options.floor ?? 0)));
  const burnin = input(({ options, horizon }) => Math.min(options.burnin ?? 0, horizon)).int();
  const reserved = laneArray(1);
  const { chance } = policy;
  return {
    ...policy,
    choose(round) {
      const own = round.round.gt(burnin);
      const share = select(own, usualShare, 1);
      reserved.set(0, share);
      const arm = variable(int(0));
      const ask = () => arm.set(policy.choose({ ...round, step: min(round.step, round.round.sub(burnin).sub(1)) }));
      // A uniform that falls within the share is uniform there, and picks the arm too.
      const draw = () => arm.set(min(floor(random.uniform().mul(real(arms).div(share))), arms).int());
      if (floored) draw();
      else when(own.not(), draw);
      when(floored ? arm.get().eq(arms) : own, ask);
      return arm.get();
    },
    chance: chance && ((arm) => real(1).sub(reserved.get()).mul(chance(arm)).add(reserved.get().div(arms))),
  };
};

const warmingUp: Wrapper = (policy, { arms, fixed }) => {
  if (!fixed(({ options }) => Boolean(options.warmup))) return policy;
  const isOver = ({ step }: Round) => step.ge(0);
  const choose = around(
    policy.choose,
    (round, ask) => {
      const arm = variable(round.round.sub(1).mod(arms));
      when(isOver(round), () => arm.set(ask()));
      return arm.get();
    },
    isOver,
  );
  return { ...policy, choose };
};

export const withOptions: Wrapper = (policy, setup) =>
  [waitingForEveryArm, reservingTraffic, warmingUp].reduce((inner, wrap) => wrap(inner, setup), policy);
