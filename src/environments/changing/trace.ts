import {
  eachLane,
  floor,
  type Int,
  int,
  laneArray,
  loop,
  max,
  polynomial,
  type Real,
  sharedArray,
  tileWide,
  variable,
  when,
} from '../../kernel/index.ts';
import type { EnvironmentSetup } from '../../model/environment.ts';
import { type Inputs, narrowInputs } from '../../model/inputs.ts';
import type { Interval } from '../magnitude.ts';
import type { Means } from '../means.ts';
import { traceLimits } from './limits.ts';
import { type Changes, isChanging, isShifting } from './settings.ts';

/** The Taylor series of sin(x) / x in x², long enough for |x| ≤ π. */
const SINE_SERIES = [1];
for (let k = 1; k < 15; k++) SINE_SERIES.push(-SINE_SERIES[k - 1] / (2 * k * (2 * k + 1)));

/** sin(2π · turns). */
function sineOfTurns(turns: Real): Real {
  const angle = turns.sub(floor(turns.add(0.5))).mul(2 * Math.PI);
  return angle.mul(polynomial(angle.mul(angle), SINE_SERIES));
}

/**
 * The means as they change from their `initial` values. Each is its arm's level, which walks and jumps, plus a shift
 * that all arms share. A walk is reflected at the arm's limits, and a shifted mean is cut there.
 */
export function traceChanges(
  inputs: Inputs<{ parameters: Changes; limits: readonly Interval[] }>,
  { arms, random }: Pick<EnvironmentSetup, 'arms' | 'random'>,
  initial: Means,
): Means {
  const { fixed, input, table } = inputs;
  if (!fixed(({ parameters }) => isChanging(parameters))) return initial;
  const count = fixed(({ parameters }) => parameters.changes?.length ?? 0);
  const walks = fixed(({ parameters }) => Boolean(parameters.walk));
  const shifts = fixed(({ parameters }) => isShifting(parameters));
  const { alike, cut, reflect } = traceLimits(
    narrowInputs(inputs, ({ limits }) => limits),
    arms,
  );

  // The last entry is a round that never comes.
  const afters = table(count + 1, ({ parameters: { changes = [] } }) => [
    ...changes.map(({ after }) => after),
    Infinity,
  ]);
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

  const step = (arm: Int): Real => reflect(arm, levels.get(arm).add(walk.mul(random.normal())));
  const shifted = (arm: Int, level: Real): Real => (shifts ? cut(arm, level.add(shift.get())) : level);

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
    holdsThrough: walks || shifts ? undefined : () => afters.get(passed.get()),
    mean: (arm) => shifted(arm, levels.get(arm)),
    // Arms that are cut at different limits can change places, so the engine must then compare them all.
    best: alike || !shifts ? () => shifted(int(0), top.get()) : undefined,
  };
}
