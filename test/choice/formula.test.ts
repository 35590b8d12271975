import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ARM, TOTAL } from '../../src/choice/index/expression.ts';
import { formulaIndex } from '../../src/choice/index/formula.ts';
import { trendOf } from '../../src/choice/index/trend.ts';
import { evaluator } from '../../src/formula/evaluate.ts';
import { real } from '../../src/kernel/index.ts';
import { symbolically } from '../../src/kernel/symbolic.ts';
import { traceProgram } from '../../src/kernel/trace.ts';
import { THOROUGH } from '../kernel/support.ts';
import { addReward, emptyView, range, type View } from '../reference/simulate.ts';
import { runCell } from '../support/cells.ts';
import { byIndex, expectPlainChoices, meansOf } from './replay.ts';

const NAMES = ['mean', 'sum', 'variance', 'n', 't', 'K', 'T', 'c'];
const EFFORT = THOROUGH ? 12 : 1;
const c = -0.75;

const { formulas } = fc.letrec<{ formulas: string }>((tie) => ({
  formulas: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    fc.constantFrom(...NAMES, 'n', 't', 't', 'log(t)', '0', '2', '0.3'),
    ...['+-*/', '*/'].map((operators) =>
      fc.tuple(tie('formulas'), fc.constantFrom(...operators), tie('formulas')).map((parts) => `(${parts.join(' ')})`),
    ),
    fc
      .tuple(
        fc.constantFrom(
          'sqrt(#)',
          'sqrt(#)',
          'log(#)',
          'exp(#)',
          'abs(#)',
          '(-#)',
          '(#^2)',
          '(abs(#)^c)',
          '(#^1.5)',
          'min(#, 2)',
        ),
        tie('formulas'),
      )
      .map(([shape, operand]) => shape.replace('#', operand)),
  ),
}));

function plainIndex(formula: string) {
  const { evaluate } = evaluator(formula, NAMES);
  return (arm: number, { m, n, sum, t, K, T }: View) => {
    // For rewards of 0 and 1.
    const variance = (sum[arm] * (n[arm] - sum[arm])) / n[arm] / n[arm];
    const values = { mean: m[arm], sum: sum[arm], variance, n: n[arm], t, K, T, c };
    return evaluate((name) => values[name]);
  };
}

function provedTrend(formula: string, arms: number, horizon: number) {
  let trend: ReturnType<typeof trendOf>;
  traceProgram(() => {
    const index = formulaIndex({ arms, horizon: real(horizon) }, formula, { c: real(c) });
    trend = trendOf(symbolically(() => index(ARM, TOTAL)).node, { fewest: 1 });
  }, false);
  return trend;
}

it('an index moves only as it is proved to, within its bounds, and is NaN only if it may be', () => {
  let proofs = 0;
  const counts = fc.tuple(fc.nat(5), fc.integer({ min: 1, max: 5 }), fc.boolean());
  const property = fc.property(formulas, counts, (formula, [few, some, swap]) => {
    const { direction, low, high, nan } = provedTrend(formula, 3, 50);
    const [view, index] = [emptyView(3, 50), plainIndex(formula)];
    for (const i of range(few + some)) addReward(view, 0, Number(i < few !== swap));
    const all = [1, 2, 3, 10, 1e3, 1e9].map((t) => index(0, { ...view, t }));
    const values = all.filter((x) => !Number.isNaN(x));
    if (!nan) expect(values).toEqual(all);
    const slack = (x: number) => 1e-12 * Math.min(1e300, Math.abs(x));
    expect(values.filter((x) => x < low - slack(x) || x > high + slack(x))).toEqual([]);
    if (Number.isNaN(direction)) return;
    if (direction === 1) proofs++;
    const follows = (x: number, before: number) =>
      direction === 0 ? x === before : direction * x >= direction * before;
    expect(values.every((x, i) => i === 0 || follows(x, values[i - 1]))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 * EFFORT });
  expect(proofs).toBeGreaterThan(200);
});

const studyOf = (formula: string, arms: number, horizon: number, more = {}) => ({
  horizon,
  replicates: 1,
  environment: { type: 'bernoulli', means: arms > 1 ? meansOf(arms, 'close') : [0.5] },
  policies: [{ type: 'index', formula, parameters: { c }, ...more }],
});

/** The index in each row of one arm's trace, beside the formula's plain value. */
async function indices(formula: string, horizon: number) {
  const { traces } = await runCell({ ...studyOf(formula, 1, horizon), keep: { traces: 1 } });
  const [view, index] = [emptyView(1, horizon), plainIndex(formula)];
  return traces.reward.map((reward, row) => {
    addReward(view, 0, reward);
    return { t: view.t, found: traces.index[row], expected: index(0, view) };
  });
}

/** Whether the index is a modest number for all that an arm can have learnt, so that no run stops at a NaN. */
function isTame(formula: string, arms: number, horizon: number): boolean {
  const index = plainIndex(formula);
  const views = [1, 2, 3, 9, horizon].flatMap((n) =>
    [0, 1, n - 1, n].flatMap((sum) =>
      [Math.max(n, arms), horizon].map((t) => ({ n: [n], sum: [sum], m: [sum / n], t, K: arms, T: horizon })),
    ),
  );
  return views.every((view) => Math.abs(index(0, view as View)) < 1e9);
}

const staged = formulas.filter((formula) => /\bt\b/.test(formula) && /\b(n|mean|sum|variance)\b/.test(formula));

it('computing a formula in stages leaves its value as it is', async () => {
  const tame = staged.filter((formula) => isTame(formula, 1, 30));
  const property = fc.asyncProperty(tame, async (formula) => {
    const rows = await indices(formula, 30);
    expect(
      rows.filter(
        ({ found, expected }) => found !== expected && !(Math.abs(found - expected) <= 1e-9 * (1 + Math.abs(expected))),
      ),
    ).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 * EFFORT, endOnFailure: true });
});

it('a random formula chooses among many arms as its plain values do', async () => {
  const rising = (formula: string) => provedTrend(formula, 26, 200).direction === 1;
  const tame = staged.filter((formula) => rising(formula) && isTame(formula, 26, 200));
  const property = fc.asyncProperty(tame, (formula) =>
    expectPlainChoices(studyOf(formula, 26, 200), byIndex(plainIndex(formula), { rounding: 1e-12 }), { ties: false }),
  );
  await fc.assert(property, { seed: 1, numRuns: 15 * EFFORT, endOnFailure: true });
});

it.each(['floor(t / n)', 't / n >= 1', 'floor(log10(t)) + ceil(log2(t))', '2 ^ floor(t / 50)', 'floor(n ^ (1 / 2))'])(
  '%s takes its steps exactly at whole numbers',
  async (formula) => {
    expect((await indices(formula, 1001)).filter(({ found, expected }) => found !== expected)).toEqual([]);
  },
);

it('a parameter may have the name of a draw', async () => {
  const run = (formula: string, parameters: object) =>
    runCell({ ...studyOf(formula, 3, 100, { parameters }), replicates: 50 });
  const clashing = await run('beta(alpha + sum, beta + n - sum)', { alpha: 1, beta: 1 });
  expect(clashing.curves).toEqual((await run('beta(a + sum, b + n - sum)', { a: 1, b: 1 })).curves);
});

it('a formula that rises only at the true horizon is right at every guess of it', () => {
  const formula = 'mean + (T - 300) * t / n / 1e4';
  return expectPlainChoices(studyOf(formula, 26, 500, { restart: 'doubling' }), byIndex(plainIndex(formula)));
});

it('an index that is about to overflow does not tie with one that has', () => {
  const formula = 'exp(20 * t / n) + mean';
  return expectPlainChoices({ ...studyOf(formula, 30, 400), replicates: 4 }, byIndex(plainIndex(formula)), {
    ties: false,
  });
});

it.each([
  ['max(mean, t / 1000)', { type: 'gaussian', means: [1, 0], sd: 0.001 }],
  ['max(mean, sqrt(log(t) / n))', { type: 'bernoulli', means: [0.3, 0.5, 0.6] }],
  ['min(1, mean + sqrt(log(t) / n))', { type: 'bernoulli', means: [0.3, 0.5, 0.6] }],
  ['min(0, mean - 1 + log(t) / n)', { type: 'bernoulli', means: meansOf(30, 'distant') }],
  ['mean + min(t, 400) / n / 100', { type: 'bernoulli', means: meansOf(30, 'close') }],
])('%s, whose clamp can level arms, makes the choices of a scan', async (formula, environment) => {
  const run = (text: string) =>
    runCell({
      horizon: 999,
      replicates: 128,
      keep: { replicates: true },
      environment,
      policies: [{ type: 'index', formula: text }],
    });
  // Nothing is proved of a step in t, so every arm is then computed in every round.
  expect((await run(formula)).replicates).toEqual((await run(`${formula} + 0 * floor(t)`)).replicates);
});
