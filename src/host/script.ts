import type { Bundle } from './types.ts';

/** The variable through which a bundle's text reaches the running manyarms and its own folder. */
export const HOST = '__manyarms';

/** What stack traces call a bundle. Its own lines are one down, below the line that defines `HOST`. */
export const scriptName = ({ hash }: Bundle) => `manyarms-module-${hash.slice(0, 16)}`;
