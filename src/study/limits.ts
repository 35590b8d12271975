export const MAX_CELLS = 1_000_000;
export const MAX_SPEC_BYTES = 8 * 2 ** 20;
export const MAX_DEPTH = 32;
/** Values in a spec once its YAML aliases are written out. */
export const MAX_VALUES = 2_000_000;
/** Items in the lists of all cells together. A list that cells share counts once. */
export const MAX_LIST_ITEMS = 50_000_000;
export const MAX_VARS = 100;

export const grouped = (count: number): string => count.toLocaleString('en-US');
