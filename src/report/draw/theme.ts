/** The page carries Arimo. The next two share its letter widths, so a saved figure holds with any of them. */
export const FONT = 'Arimo, Arial, Helvetica, sans-serif';
export const FONT_SIZE = 12;
export const INK = '#1d2329';
export const MUTED = '#5c666f';
export const FAINT = '#d5dade';

export interface Style {
  colour: string;
  dash?: string;
}

/** Okabe and Ito's colour-blind-safe palette, without the yellow that vanishes on white. */
const POLICY_COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#333333'];
const DASHES = [undefined, '7,3', '1.5,3', '8,3,1.5,3'];

export function policyStyle(index: number): Style {
  const lap = Math.floor(index / POLICY_COLOURS.length);
  return { colour: POLICY_COLOURS[index % POLICY_COLOURS.length], dash: DASHES[lap % DASHES.length] };
}

/** From Paul Tol's muted palette, so that an arm is not taken for a policy. */
export const ARM_COLOURS = ['#332288', '#cc6677', '#117733', '#999933', '#882255', '#44aa99', '#aa4499', '#88ccee'];
