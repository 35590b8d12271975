import {
  abs,
  eachLane,
  floor,
  type Int,
  laneArray,
  loop,
  max,
  min,
  polynomial,
  type Real,
  sharedArray,
  tileWide,
  variable,
  when,
} from '../../kernel/index.ts';
import { SettingError } from '../../messages/errors.ts';
import type { EnvironmentSetup, Facts } from '../../model/environment.ts';
import { parameter, type ValuesOf } from '../../model/parameters.ts';
import { MAX_ARMS } from '../../model/settings.ts';
import { LARGEST, type Means } from '../means.ts';

const amount = (doc: string) => parameter.number({ doc, min: -LARGEST, max: LARGEST });

const change = parameter.object(
  {
    after: parameter.integer({ doc: 'The last round of the earlier means', min: 1 }),
    means: parameter.list(amount("An arm's mean"), { doc: 'The new means', minLength: 1, maxLength: MAX_ARMS }),
  },
  { doc: 'New means from the next round on' },
);

/** The keys by which the means of a `gaussian` or `bernoulli` environment change. */
export const changeParameters = {
  changes: parameter.list(change, { doc: 'Sudden changes, in the order of their rounds', optional: true }),
  walk: parameter.number({
    doc: 'The standard deviation of the normal step that each mean takes between rounds',
    optional: true,
    min: 0,
    max: LARGEST,
  }),
  trend: parameter.number({
    doc: 'What every mean gains from round to round',
    optional: true,
    min: -LARGEST,
    max: LARGEST,
  }),
  season: parameter.object(
    {
      amplitude: amount('The height of the wave'),
      period: parameter.number({ doc: 'Its length in rounds', above: 2 }),
    },
    { doc: 'Adds `amplitude` · sin(2π (round − 1) / `period`) to every mean', optional: true },
  ),
};

type Changes = ValuesOf<typeof changeParameters>;

const isChanging = ({ changes, walk, trend, season }: Changes): boolean =>
  Boolean(changes?.length || walk || trend || season?.amplitude);

/** Where means change, the facts say `changing` and give no `means`. */
export function describeChanges(parameters: Changes, facts: Facts): Facts {
  const { changes = [], walk } = parameters;
  const { arms, range } = facts;
  for (const [i, { after, means }] of changes.entries()) {
    const key = `environment.changes.${i}`;
    if (i > 0 && after <= changes[i - 1].after) {
      throw new SettingError(
        `${key}.after`,
        `it is ${after}, but must be later than the change before it, which is after ${changes[i - 1].after}`,
      );
    }
    if (means.length !== arms) throw new SettingError(`${key}.means`, `it has ${means.length} values for ${arms} arms`);
    const outside = range && means.find((mean) => mean < range[0] || mean > range[1]);
    if (outside)
      throw new SettingError(`${key}.means`, `${outside} is outside [${range.join(', ')}], where the means must lie`);
  }
  return isChanging(parameters) ? { ...facts, means: undefined, changing: true, cost: walk ? 2 * arms : 1 } : facts;
}

/** The distance to the nearest even number, which is where mirrors at 0 and 1 send x. */
const reflect = (x: Real): Real => abs(x.sub(floor(x.mul(0.5).add(0.5)).mul(2)));

const SINE_SERIES = [1];
for (let k = 1; k < 15; k++) SINE_SERIES.push(-SINE_SERIES[k - 1] / (2 * k * (2 * k + 1)));

function sineOfTurns(turns: Real): Real {
  const angle = turns.sub(floor(turns.add(0.5))).mul(2 * Math.PI);
  return angle.mul(polynomial(angle.mul(angle), SINE_SERIES));
}

/** The means as they change from their starting values. Probabilities bounce off 0 and 1 as they walk, and are cut there when shifted. */
export function traceChanges(general: EnvironmentSetup, initial: Means): Means {
  const { arms, fixed, input, table, random } = general as unknown as EnvironmentSetup<typeof changeParameters>;
  if (!fixed(({ parameters }) => isChanging(parameters))) return initial;
  const bounded = fixed(({ facts }) => facts.range !== undefined);
  const count = fixed(({ parameters }) => parameters.changes?.length ?? 0);
  const walks = fixed(({ parameters }) => Boolean(parameters.walk));
  const shifts = fixed(({ parameters }) => Boolean(parameters.trend || parameters.season?.amplitude));

  const afters = table(count + 1, ({ parameters: { changes = [] } }) => [...changes.map(({ after }) => after), -1]);
  const later = table(Math.max(1, count * arms), ({ parameters: { changes = [] } }) =>
    changes.flatMap(({ means }) => means),
  );
  const walk = input(({ parameters }) => parameters.walk ?? 0);
  const trend = input(({ parameters }) => parameters.trend ?? 0);
  const amplitude = input(({ parameters }) => parameters.season?.amplitude ?? 0);
  const period = input(({ parameters }) => parameters.season?.period ?? 1);
  const [levels, top] = [laneArray(arms), laneArray(1)];
  const [passed, shift] = [sharedArray(1, 'int'), sharedArray(1)];

  function setLevels(levelOf: (arm: Int) => Real): void {
    const greatest = variable(Number.NEGATIVE_INFINITY);
    loop(arms, (arm) => {
      const level = levelOf(arm);
      levels.set(arm, level);
      greatest.set(max(greatest.get(), level));
    });
    top.set(0, greatest.get());
  }

  function step(arm: Int): Real {
    const level = levels.get(arm).add(walk.mul(random.normal()));
    return bounded ? reflect(level) : level;
  }

  function shifted(level: Real): Real {
    if (!shifts) return level;
    return bounded ? min(max(level.add(shift.get()), 0), 1) : level.add(shift.get());
  }

  return {
    start() {
      initial.start?.();
      setLevels(initial.mean);
      tileWide(() => passed.set(0, 0));
    },
    observe(round) {
      const elapsed = round.sub(1).real();
      if (walks) when(round.gt(1), () => setLevels(step));
      tileWide(() => {
        shift.set(0, trend.mul(elapsed).add(amplitude.mul(sineOfTurns(elapsed.div(period)))));
        const next = passed.get();
        when(afters.get(next).eq(elapsed), () => {
          eachLane(() => setLevels((arm) => later.get(next.mul(arms).add(arm))));
          passed.set(0, next.add(1));
        });
      });
    },
    mean: (arm) => shifted(levels.get(arm)),
    best: () => shifted(top.get()),
  };
}
