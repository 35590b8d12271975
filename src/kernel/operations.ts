import type { Interval } from './interval.ts';
import type { Value } from './value.ts';

export type Comparison = 'lt' | 'le' | 'eq' | 'ne';

/** The same for each lane, and mostly one instruction. `pick` selects on a condition that all lanes share. */
export type Arithmetic =
  | ('add' | 'sub' | 'mul' | 'div' | 'mod' | 'neg' | 'min' | 'max' | 'sqrt' | 'floor' | 'ceil')
  | ('and' | 'or' | 'xor' | 'not' | 'andnot' | 'shl' | 'shr')
  | ('bitselect' | 'pick' | 'convert')
  | Comparison;

/** These move bits between lanes, or between the widths of a real and an int. */
type Shuffle = 'reinterpret' | 'spread' | 'narrow' | 'widen' | 'join' | 'column' | 'any' | 'foldHalves' | 'sumPair';

type Addressing =
  ('lanesStart' | 'groupBytes' | 'groupLanes' | 'wordLanes') | ('scalars' | 'highHalves' | 'neighbours' | 'address');

type Memory = 'load' | 'store' | 'pairs' | 'cell' | 'readCell' | 'emptyList' | 'enlist' | 'closeList';

type Control = 'function' | 'argument' | 'for' | 'counter' | 'if' | 'repeat' | 'host' | 'fail';

/** These occur only in symbolic expressions, which are analysed and never compiled. */
type Symbolic = 'symbol' | 'call';

export type Operation = 'constant' | Arithmetic | Shuffle | Addressing | Memory | Control | Symbolic;

/** What is known of a function without looking inside it. */
export interface Traits {
  /** Its values for operands in these intervals. */
  bounds?(...operands: Interval[]): Interval;
  /** The sign of its derivative by each operand within these intervals, or NaN where that is unknown. */
  slopes?(...operands: Interval[]): number[];
  /** 1 if it can meet a ceiling as it rises, and -1 if a floor as it falls. */
  clamps?: 1 | -1;
  /** It solves an equation by iteration. */
  costly?: boolean;
  /** It draws random numbers. */
  draws?: boolean;
}

/** A function that is one node in a symbolic expression. */
export interface Primitive extends Traits {
  apply(...operands: Value<never>[]): Value<'real'>;
}
