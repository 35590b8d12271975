/** A swept value for people: the JSON text of a mapping is shown as a spec would have it. */
export const readable = (text: string): string =>
  /^\[*\{"/.test(text) ? text.replace(/"((?:[^"\\]|\\.)*)"|[:,]/g, (mark, inner) => inner ?? `${mark} `) : text;

/** The decimal places that show a margin's second digit. */
export const decimalsFor = (margin: number): number => Math.max(0, 1 - Math.floor(Math.log10(margin)));

/** Whether the margin of an estimate is only rounding, since every replicate gave the same value. */
export const neverVaried = (value: number, margin: number): boolean => margin <= 1e-12 * Math.abs(value);

/** Explains an estimate shown without a margin. The chance is the one that all replicates escape one time in 20. */
export function neverVariedNote(replicates: number): string {
  const chance = Number((100 * (1 - 0.05 ** (1 / replicates))).toPrecision(2));
  return `A value without ± was the same in every replicate; they may all have missed an outcome with a chance below ${chance}%.`;
}
