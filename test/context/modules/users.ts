import { defineEnvironment, laneArray, parameter } from 'manyarms/authoring';

/** Kinds of user with a feature each, whose facts say `oneHot` only on request. */
export default defineEnvironment({
  parameters: {
    kinds: parameter.integer({ doc: 'The kinds of user' }),
    height: parameter.number({ doc: "The feature of the user's kind", default: 1 }),
    declared: parameter.boolean({ doc: 'Whether the facts say so', default: true }),
  },
  describe: ({ parameters }) => ({
    arms: 3,
    range: [0, 1],
    context: { dimension: parameters.kinds, common: true, oneHot: parameters.declared },
  }),
  trace({ parameters: { kinds, height }, random, noise }) {
    const kind = laneArray(1, 'int');
    return {
      observe: () => kind.set(0, random.below(kinds)),
      feature: (_, j) => kind.get().eq(j).real().mul(height),
      mean: (arm) => kind.get().add(arm).and(3).real().div(4),
      pull: (_, __, mean) => noise.uniform().lt(mean).real(),
    };
  },
});
