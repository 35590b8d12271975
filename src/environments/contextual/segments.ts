import { defineEnvironment, each, int, laneArray, parameter, SettingError, variable } from '../../authoring.ts';
import { MAX_ARMS } from '../../model/settings.ts';
import { coinSpread, mentionsRare, traceCoin } from '../draws.ts';
import { centreOf, LARGEST } from '../means.ts';
import { MAX_DIMENSION, withNoise } from './scores.ts';

const segment = parameter.object(
  {
    share: parameter.number({
      doc: 'Its weight in the traffic; shares are scaled to sum to 1',
      default: 1,
      min: 0,
      max: LARGEST,
    }),
    means: parameter.list(parameter.number({ doc: "An arm's mean", min: -LARGEST, max: LARGEST }), {
      doc: "The arms' means for its users",
      minLength: 1,
      maxLength: MAX_ARMS,
    }),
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
    const facts = { arms, context: { dimension: segments.length, common: true }, cost: segments.length / 2 };
    if (sd === undefined)
      return {
        ...facts,
        model: 'bernoulli',
        range: [0, 1],
        spread: coinSpread(segments.flatMap(({ means }) => means)),
      };
    return { ...withNoise(facts, sd), centre: centreOf(segments[0].means[0], sd) };
  },
  trace({ arms, fixed, table, random, noise, stream, normalNoise, parameters: { sd } }) {
    const count = fixed(({ parameters }) => parameters.segments.length);
    const means = table(count * arms, ({ parameters }) => parameters.segments.flatMap(({ means }) => means));
    const bests = table(count, ({ parameters }) =>
      parameters.segments.map(({ means }) => means.reduce((a, b) => Math.max(a, b))),
    );
    const sharesUpTo = table(count, ({ parameters }) => {
      let sum = 0;
      return parameters.segments.map(({ share }) => (sum += share));
    });
    const toss = traceCoin({ noise, stream }, !sd && fixed(({ parameters }) => mentionsRare(parameters.segments)));
    const current = laneArray(1, 'int');
    return {
      observe() {
        const [target, passed] = [random.uniform().mul(sharesUpTo.get(count - 1)), variable(int(0))];
        each(count - 1, (s) => passed.add(sharesUpTo.get(s).le(target).int()));
        current.set(0, passed.get());
      },
      mean: (arm) => means.get(current.get().mul(arms).add(arm)),
      best: () => bests.get(current.get()),
      feature: (_, j) => current.get().eq(j).real(),
      pull: (_arm, _round, mean) => (sd ? sd.mul(normalNoise()).add(mean) : toss(mean)),
    };
  },
});
