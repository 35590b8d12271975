import {
  defineEnvironment,
  each,
  type Int,
  int,
  laneArray,
  parameter,
  type Real,
  SettingError,
  variable,
} from '../../authoring.ts';
import { lastAtMost } from '../../kernel/search.ts';
import { oneHot } from '../../kernel/vectors.ts';
import { tracePull } from '../families/rewards.ts';
import { listForArms } from '../lists.ts';
import { anyNumber, centreOf, extent, LARGEST } from '../magnitude.ts';
import { armsOf, rewardsOf } from './rewards.ts';
import { MAX_DIMENSION } from './scores.ts';

/** Up to this many segments, a scan is quicker than a binary search. */
const SCANNED = 12;

const segment = parameter.object(
  {
    share: parameter.number({
      doc: 'Its weight in the traffic; shares are scaled to sum to 1',
      default: 1,
      min: 0,
      max: LARGEST,
    }),
    means: listForArms(anyNumber("An arm's mean"), { doc: "The arms' means for its users" }),
  },
  { doc: 'A kind of user' },
);

export default defineEnvironment({
  type: 'segments',
  summary:
    "Each round's user comes from a segment with its own means; the context is 1 for that segment and 0 for the rest",
  parameters: {
    segments: parameter.list(segment, { doc: 'The kinds of user', minLength: 1, maxLength: MAX_DIMENSION }),
    sd: parameter.number({
      doc: 'Makes rewards normal with this standard deviation; without it they are 0 or 1',
      optional: true,
      min: 0,
      max: LARGEST,
    }),
  },
  describe({ parameters: { segments, sd } }) {
    const arms = segments[0].means.length;
    for (const [i, { means }] of segments.entries()) {
      const key = `environment.segments.${i}.means`;
      if (means.length !== arms)
        throw new SettingError(key, `it has ${means.length} values, but the first segment has ${arms}`);
      const outside = sd === undefined && means.find((mean) => mean < 0 || mean > 1);
      if (outside) throw new SettingError(key, `${outside} is no probability; for normal rewards, set sd`);
    }
    if (segments.every(({ share }) => share === 0)) throw new SettingError('environment.segments', 'every share is 0');
    return {
      ...rewardsOf({ arms, sd }, (arm) => segments.map(({ means }) => means[arm])),
      context: { dimension: segments.length, common: true, oneHot: true },
      centre: sd === undefined ? 0 : centreOf(segments[0].means[0], sd),
      cost: Math.sqrt(segments.length),
    };
  },
  trace(setup) {
    const { arms, fixed, table, random } = setup;
    const count = fixed(({ parameters }) => parameters.segments.length);
    const means = table(count * arms, ({ parameters }) => parameters.segments.flatMap(({ means }) => means));
    const bests = table(count, ({ parameters }) => parameters.segments.map(({ means }) => extent(means)[1]));
    // The last entry is the sum of all shares.
    const sharesBefore = table(count + 1, ({ parameters }) => {
      const sums = [0];
      for (const [i, { share }] of parameters.segments.entries()) sums.push(sums[i] + share);
      return sums;
    });
    const current = laneArray(1, 'int');

    function segmentAt(target: Real): Int {
      if (count > SCANNED) return lastAtMost(sharesBefore, target, int(0), int(count - 1), count);
      const passed = variable(int(0));
      each(count - 1, (s) => passed.add(sharesBefore.get(s.add(1)).le(target).int()));
      return passed.get();
    }

    return {
      observe: () => current.set(0, segmentAt(random.uniform().mul(sharesBefore.get(count)))),
      mean: (arm) => means.get(current.get().mul(arms).add(arm)),
      best: () => bests.get(current.get()),
      feature: (_, j) => oneHot(current.get())(j),
      pull: tracePull(setup, ({ sd }) => armsOf({ arms, sd })),
    };
  },
});
