import { max } from 'd3';
import type { Figure } from '../draw/figure.ts';
import { drawIntervals, drawShares } from '../draw/rows.ts';
import { percent, sentences } from '../format.ts';
import { type Quantity, quantity, read, share } from '../quantities.ts';
import type { NamedEntry, View } from '../view.ts';
import { axisFor, estimateFigure, estimateRows, quantilesFigure, rowsFigure } from './rows.ts';
import { sweeps } from './sweeps.ts';

const INTERVALS = 'Lines are 95% Monte Carlo intervals.';
const alpha = (entry: NamedEntry) => entry.alpha;

const POWER: Quantity = { ...share('power', 'Power', 'power'), trials: ({ values }) => values.power_replicates ?? 0 };
const FALSE_WINNERS = share('false-winner-rate', 'False winners', 'false_winner_rate');
const COVERAGE: Quantity = {
  ...share('coverage', 'Coverage', 'coverage'),
  zero: false,
  trials: ({ values }, arm) => (values.replicates ?? 0) * (1 - (arm.too_few_rate ?? 0)),
};

export function verdicts(view: View): Figure[] {
  const declared = 'A design declares an arm better by stopping on it or, without a stopping rule, by its final test.';
  return [
    ...estimateFigure(view, POWER, {
      title: 'Power',
      caption: sentences('How often an arm that beats the control is declared better.', declared, INTERVALS),
    }),
    ...estimateFigure(view, FALSE_WINNERS, {
      title: 'False winners',
      caption: sentences('How often an arm that does not beat the control is declared better.', declared, INTERVALS),
    }),
    ...sweeps(view, POWER),
    ...sweeps(view, FALSE_WINNERS),
    ...estimateFigure(view, share('best-arm-rate', 'Best arm recommended', 'best_arm_rate'), {
      title: 'Picking the winner',
      caption: sentences('The share of replicates that recommend a best arm.', INTERVALS),
    }),
  ];
}

export function rejections(view: View): Figure[] {
  const rejection = share('rejection-rate', 'Rejection rate', 'rejection_rate');
  const calibrated = share('calibrated-rejection-rate', 'Calibrated rejection rate', 'calibrated_rejection_rate');
  const level = 'Where all arms are equal it should not pass α, the dashed line.';
  const textbook = 'How often the textbook test finds some arm different from the control, for better or worse.';
  return [
    ...estimateFigure(
      view,
      rejection,
      { title: 'Differences found', caption: sentences(textbook, level, INTERVALS) },
      alpha,
    ),
    ...estimateFigure(
      view,
      calibrated,
      {
        title: 'The calibrated test',
        caption: sentences('The same, with a critical value simulated for this design.', level, INTERVALS),
      },
      alpha,
    ),
    ...sweeps(view, rejection),
  ];
}

function armsFigure(view: View, of: Quantity, title: string, caption: string, guide: (entry: NamedEntry) => number) {
  const rows = (entry: NamedEntry) =>
    (entry.arms ?? []).flatMap((arm) => estimateRows(of, entry, `${entry.name}, arm ${arm.label}`, arm.values));
  const arms = max(view.entries, (entry) => entry.arms?.length) ?? 1;
  const tooFew = max(view.entries, (entry) => entry.values.too_few_rate) ?? 0;
  const warning =
    tooFew > 0 && `In up to ${percent(tooFew)} of a cell's replicates, an arm has too few rewards to estimate.`;
  return rowsFigure(
    view,
    { name: of.name, title, caption: sentences(caption, INTERVALS, warning) },
    {
      has: (entry) => entry.arms?.some((arm) => read(of, entry, arm.values)),
      rows,
      draw: (all, width, first) => drawIntervals(all, axisFor(of), width, guide(first)),
      mostCells: Math.max(2, Math.floor(24 / arms)),
    },
  );
}

export const bias = (view: View): Figure[] => [
  ...armsFigure(
    view,
    quantity('bias', 'Bias of the sample mean', 'bias'),
    'Bias of each arm',
    "The arm's sample mean less its true mean. Adaptive policies leave arms after bad luck, and so underestimate them.",
    () => 0,
  ),
  ...estimateFigure(
    view,
    quantity('winner-bias', "Bias of the winner's mean", 'winner_bias'),
    {
      title: "The winner's bias",
      caption: sentences("The recommended arm's sample mean less its true mean.", INTERVALS),
    },
    () => 0,
  ),
  ...armsFigure(
    view,
    COVERAGE,
    'Coverage of the intervals',
    "How often the arm's confidence interval holds its true mean. The dashed line is what it promises.",
    (entry) => 1 - (entry.alpha ?? 0.05),
  ),
];

export function stopping(view: View): Figure[] {
  const outcomes = ['right', 'wrong', 'inconclusive'].map((name) => share(name, name, `${name}_rate`));
  const rows = (entry: NamedEntry) => {
    const shares = outcomes.map((outcome) => {
      const { value = 0, text = '' } = read(outcome, entry) ?? {};
      const tip = `${entry.name}\n${outcome.label}: ${text}`;
      return { column: outcome.label, share: value, text: percent(value).replace('%', ''), tip };
    });
    return [{ label: entry.name, colour: entry.colour, shares }];
  };
  // Stored results without verdicts counted a tie with the control as right, unless all arms were equal.
  const tie = view.entries.some((entry) => read(FALSE_WINNERS, entry))
    ? 'where the control ties for best'
    : 'where all arms are equal';
  const caption = `The percentage of experiments that stop on a best arm, stop on a worse one, or reach the horizon undecided. Every stop is wrong ${tie}.`;
  return [
    ...quantilesFigure(view, 'stop_round', 'Stopping round', {
      name: 'stopping-round',
      title: 'When the experiment stops',
      caption: 'An undecided experiment counts as stopping at the horizon.',
    }),
    ...rowsFigure(
      view,
      { name: 'stopping-outcomes', title: 'How the experiment ends', caption },
      {
        has: (entry) => read(outcomes[0], entry),
        rows,
        draw: (all, width) => drawShares(all, 'Outcome (% of experiments)', width),
        unscaled: true,
      },
    ),
  ];
}
