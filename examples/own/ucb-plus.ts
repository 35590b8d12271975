import { definePolicy, parameter, sdScale } from 'manyarms/authoring';

/** UCB+: the more an arm has been played, the less confidence it needs. */
export default definePolicy({
  parameters: {
    c: parameter.number({ doc: 'The weight of exploration', default: 1, min: 0 }),
    scale: sdScale(),
  },
  index: 'mean + c * scale * sqrt(log(t / n) / n)',
});
