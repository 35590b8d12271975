import * as maths from '../maths/elementary.ts';

export interface Arm {
  gap: number;
  /** The standard error of its sample mean. */
  se: number;
  /** How many arms it stands for; not whole, and possibly negative, after `condense`. */
  weight: number;
}

const BINS_PER_SE = 4;
const CHEBYSHEV = Array.from({ length: 8 }, (_, node) => maths.cos((Math.PI * (node + 0.5)) / 8));

/**
 * Fewer arms, over which a weighted sum of any function that is smooth on the scale of `se` is the same to rounding.
 * Arms of one `se` and nearly one gap give way to the nodes of the polynomial that interpolates between them.
 */
export function condense(arms: readonly Arm[]): Arm[] {
  const bins: Arm[][] = [];
  for (const arm of arms.toSorted((a, b) => a.se - b.se || a.gap - b.gap)) {
    const first = bins.at(-1)?.[0];
    if (first?.se === arm.se && arm.gap - first.gap < arm.se / BINS_PER_SE) bins[bins.length - 1].push(arm);
    else bins.push([arm]);
  }
  return bins.flatMap((bin) => (bin.length > CHEBYSHEV.length ? interpolating(bin) : bin));
}

function interpolating(bin: Arm[]): Arm[] {
  const [{ gap: least, se }] = bin;
  const half = (bin[bin.length - 1].gap - least) / 2;
  return CHEBYSHEV.map((node) => {
    const others = CHEBYSHEV.filter((other) => other !== node);
    let weight = 0;
    for (const arm of bin) {
      const at = half && (arm.gap - least) / half - 1;
      weight += others.reduce((product, other) => (product * (at - other)) / (node - other), arm.weight);
    }
    return { gap: least + half * (1 + node), se, weight };
  });
}
