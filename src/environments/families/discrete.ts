import { parameter } from '../../model/parameters.ts';
import { lastAtMost } from '../draws.ts';
import { anyNumber, defineFamily } from './family.ts';

/** Rounded probabilities, such as 0.33 three times, may miss 1 by this much. They are then scaled to it. */
const ROUNDING = 0.0101;

type Arm = Record<'values' | 'probabilities', readonly number[]>;

const total = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** The values that can occur, each with its probability and that of the values before it. */
function outcomesOf({ values, probabilities }: Arm) {
  const sum = total(probabilities);
  let passed = 0;
  return values.flatMap((value, i) => {
    const outcome = { value, chance: probabilities[i] / sum, before: passed };
    passed += outcome.chance;
    return outcome.chance > 0 ? [outcome] : [];
  });
}

const rows = (arms: readonly (Arm | undefined)[]) => arms.map((arm) => (arm ? outcomesOf(arm) : []));

export default defineFamily({
  type: 'discrete',
  summary: 'One of some `values`, with given `probabilities`',
  fields: {
    values: parameter.list(anyNumber('A reward'), { doc: 'The possible rewards', minLength: 1, maxLength: 100_000 }),
    probabilities: parameter.list(parameter.number({ doc: 'A probability', min: 0, max: 1 }), {
      doc: 'The probability of each value',
    }),
  },
  lists: { probabilities: 'probabilities' },
  fault({ values, probabilities }) {
    if (probabilities.length !== values.length) {
      return ['probabilities', `it has ${probabilities.length} probabilities for ${values.length} values`];
    }
    const sum = Number(total(probabilities).toPrecision(12));
    return Math.abs(sum - 1) > ROUNDING ? ['probabilities', `they add up to ${sum}, not 1`] : undefined;
  },
  describe(arm) {
    const outcomes = outcomesOf(arm);
    const values = outcomes.map(({ value }) => value).sort((a, b) => a - b);
    const [low, high] = [values[0], values[values.length - 1]];
    const mean = total(outcomes.map(({ value, chance }) => value * chance));
    const variance = total(outcomes.map(({ value, chance }) => (value - mean) * (value - mean) * chance));
    return { mean, spread: Math.sqrt(variance), range: [low, high] };
  },
  needs: ['uniform'],
  trace({ fixed, table }) {
    const lengths = fixed((arms) => arms.map((arm) => arm?.values.length ?? 0));
    const [values, before] = (['value', 'before'] as const).map((key) =>
      table(total(lengths), (arms) => rows(arms).flatMap((row) => row.map((outcome) => outcome[key]))),
    );
    const starts = table(lengths.length + 1, (arms) => {
      const ends = [0];
      for (const [arm, row] of rows(arms).entries()) ends.push(ends[arm] + row.length);
      return ends;
    });
    const longest = lengths.reduce((a, b) => Math.max(a, b));
    return (arm, { uniform }) => {
      const [first, end] = [arm, arm.add(1)].map((edge) => starts.get(edge).int());
      return values.get(lastAtMost(before, uniform, first, end.sub(1), longest));
    };
  },
});
