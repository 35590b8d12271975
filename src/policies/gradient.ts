import { definePolicy, derived, laneArray, parameter, sdScale, select, softmaxPreferences } from '../authoring.ts';

export default definePolicy({
  type: 'gradient',
  summary:
    'Each arm with probability p ∝ exp(H). A reward moves every H by `step` · (reward − baseline) · ([played] − p), with p as it is when the reward is learnt',
  source: 'Sutton and Barto (2018), Reinforcement Learning: An Introduction',
  parameters: {
    scale: sdScale(1e-100),
    step: derived(
      { doc: 'The step size; by default 0.1 / `scale`', min: 0, max: 1e100 },
      ({ parameters }) => 0.1 / parameters.scale,
    ),
    baseline: parameter.boolean({ doc: 'Compare a reward with the mean of earlier ones, not with 0', default: true }),
  },
  warmup: 0,
  cost: ({ arms }) => 10 + 0.6 * arms,
  trace({ arms, parameters, random }) {
    const [preferences, average] = [softmaxPreferences(arms), laneArray(1)];
    return {
      start: preferences.start,
      choose: () => preferences.draw(random.uniform()),
      learn({ arm, reward }, { t }) {
        const surprise = reward.sub(average.get());
        average.add(0, surprise.div(t));
        // The first reward is its own baseline.
        preferences.ascend(arm, parameters.step.mul(parameters.baseline ? select(t.gt(1), surprise, 0) : reward));
      },
    };
  },
});
