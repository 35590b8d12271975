import { host } from '#host';
import type { Spec } from './types.ts';

/** The path that stands for standard input. */
export const STANDARD_INPUT = '-';

/** A file's name without its ending. */
export const stemOf = (path: string): string => host.files.split(path).name.replace(/(?<=.)\.[^.]*$/, '');

/** A study's name, unless it is given one. */
export const defaultName = (spec: string | Spec): string =>
  typeof spec === 'string' && spec !== STANDARD_INPUT ? stemOf(spec) : 'study';
