import { parse } from 'node:path';
import type { Spec } from './types.ts';

/** The path that stands for standard input. */
export const STANDARD_INPUT = '-';

/** A study's name, unless it is given one. */
export const defaultName = (spec: string | Spec): string =>
  typeof spec === 'string' && spec !== STANDARD_INPUT ? parse(spec).name : 'study';
