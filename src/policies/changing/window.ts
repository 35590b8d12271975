import {
  floor,
  type IndexRule,
  type Int,
  indexRule,
  int,
  type Learner,
  laneArray,
  loop,
  min,
  type Play,
  type PolicySetup,
  parameter,
  type Real,
  real,
  select,
  splitPass,
  tileWide,
  variable,
  when,
} from '../../authoring.ts';
import * as maths from '../../maths/elementary.ts';
import { type ArmStatistics, LONGEST_TABLE, Statistics } from '../../model/arm-statistics.ts';
import type { PolicySetting } from '../../model/policy.ts';
import { ranking } from './ranking.ts';

const MAX_WINDOW = 2 ** 22;

export const windowParameters = {
  window: parameter.integer({
    doc: 'How many of the latest rewards count, over all arms; by default max(10 K, 4 √(T ln T))',
    optional: true,
    min: 1,
    max: MAX_WINDOW,
  }),
};

type Setup = PolicySetup<typeof windowParameters>;

function windowOf({ parameters, arms, horizon }: PolicySetting<typeof windowParameters>): number {
  const usual = Math.max(10 * arms, Math.ceil(4 * Math.sqrt(horizon * maths.log(horizon))));
  return Math.min(parameters.window ?? usual, horizon);
}

/** A ring of plays. Rewards of 0 or 1 share a word with their arm, which leaves a third as much to keep in the cache. */
function playRing(capacity: number, binary: boolean) {
  const [words, rewards] = [laneArray(capacity, 'int'), laneArray(capacity)];
  return {
    put(place: Int, arm: Int, reward: Real): void {
      words.set(place, binary ? arm.shl(1).or(reward.int()) : arm);
      rewards.set(place, reward);
    },
    take(place: Int): Pick<Play, 'arm' | 'reward'> {
      const word = words.get(place);
      return binary ? { arm: word.shr(1), reward: word.and(1).real() } : { arm: word, reward: rewards.get(place) };
    },
  };
}

/**
 * An index policy that knows only the latest rewards, with t their number. Once the window is full t stands still, so
 * only the indices of two arms change in a round: the one that gains a reward and the one that loses one.
 */
export function slidingWindow<P extends typeof windowParameters>(
  typed: PolicySetup<P>,
  ruleOf: (statistics: ArmStatistics) => IndexRule,
): Learner {
  const setup = typed as unknown as Setup;
  const { arms, fixed, input } = setup;
  // A power of two, so that a sweep over windows needs few kernels. A restart may guess up to twice the horizon.
  const capacity = fixed((setting) => {
    const horizon = setting.horizon * (setting.options.restart ? 2 : 1);
    return 2 ** Math.ceil(maths.log2(windowOf({ ...setting, horizon })));
  });
  const window = min(input(windowOf), capacity);
  const binary = fixed(({ rewards }) => rewards.model === 'bernoulli');
  const unit = fixed(({ rewards: { range } }) => range !== undefined && range[0] >= 0 && range[1] <= 1);
  const ring = playRing(capacity, binary);
  // Sums are kept around the first reward, or adding and taking away large ones would leave rounding behind.
  const origin = laneArray(1);

  const counts = capacity > LONGEST_TABLE ? 0 : capacity + 2;
  const [filling, full] = [0, 1].map(() => new Statistics({ arms, centre: real(0), binary, counts }));
  const [earlyRule, rule] = [ruleOf(filling), ruleOf(full)];
  const early = indexRule({ ...setup, statistics: filling }, earlyRule);
  const key = full.cached((arm) => {
    const index = rule.index(arm, window);
    // Sums of 0s and 1s are exact, so an arm with no reward has a NaN index, which `min` passes over.
    return binary ? min(Number.POSITIVE_INFINITY, index) : select(arm.n.gt(0), index, Number.POSITIVE_INFINITY);
  });
  const late = ranking(setup, (arm) => key(full.of(arm)));

  function handOver(): void {
    loop(arms, (arm) => {
      full.store(arm, filling.load(arm));
      full.publish(arm);
    });
    late.build();
  }

  function slide(newest: Pick<Play, 'arm' | 'reward'>, oldest: Pick<Play, 'arm' | 'reward'>): void {
    late.update(newest.arm, key(full.publish(newest.arm, full.add(newest.arm, newest.reward))));
    full.n.add(oldest.arm, -1);
    full.centredSum.add(oldest.arm, oldest.reward.neg());
    late.update(oldest.arm, key(full.publish(oldest.arm)));
  }

  return {
    start() {
      for (const statistics of [filling, full]) tileWide(() => statistics.prepare(window.int().add(1)));
      filling.start();
      early.start?.();
      late.start?.();
    },
    choose(round) {
      const arm = variable(int(0));
      when(round.t.lt(window), () => arm.set(early.choose(round)));
      when(round.t.ge(window), () => arm.set(late.best()));
      splitPass();
      return arm.get();
    },
    index: ({ number }, { t }) =>
      select(t.lt(window), earlyRule.index(filling.of(number), t), key(full.of(number))).add(origin.get()),
    learn({ arm, reward: given }, { t }) {
      if (!unit) when(t.eq(1), () => origin.set(0, given));
      const reward = unit ? given : given.sub(origin.get());
      const place = t.sub(floor(t.div(window)).mul(window)).int();
      const oldest = ring.take(place);
      ring.put(place, arm, reward);
      when(t.le(window), () => filling.publish(arm, filling.add(arm, reward)));
      when(t.eq(window), handOver);
      when(t.gt(window), () => slide({ arm, reward }, oldest));
    },
  };
}
