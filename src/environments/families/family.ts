import type { Int, Real, Stream } from '../../kernel/index.ts';
import type { Inputs } from '../../model/inputs.ts';
import { type Parameters, parameter, type ValuesOf } from '../../model/parameters.ts';
import { LARGEST } from '../means.ts';

/** One round's luck, which is the same whichever arm is played. */
export interface Luck {
  uniform: Real;
  normal: Real;
  /** Seeded anew each round, for samplers that draw a varying number of times. */
  stream: Stream;
}

export interface ArmFacts {
  mean: number;
  /** The standard deviation, or a stand-in where none exists. */
  spread: number;
  range?: readonly [number, number];
}

/** The setting is the list of arms, with a gap for each arm of another family. */
export interface FamilySetup<Arm> extends Inputs<readonly (Arm | undefined)[]> {
  /** Keeps a number for each arm of the family. */
  each(read: (arm: Arm) => number): (arm: Int) => Real;
}

/** A family of reward distributions. */
export interface Family<Fields extends Parameters = Parameters> {
  type: string;
  summary: string;
  /** The parameters of one arm. */
  fields: Fields;
  /** As an environment of its own, it takes these fields as lists under these keys, and the others once for all arms. */
  lists?: Record<string, keyof Fields>;
  /** The field that does not fit the others, and why. */
  fault?(arm: ValuesOf<Fields>): [field: keyof Fields, reason: string] | undefined;
  describe(arm: ValuesOf<Fields>): ArmFacts;
  needs: readonly (keyof Luck)[];
  trace(setup: FamilySetup<ValuesOf<Fields>>): (arm: Int, luck: Luck) => Real;
}

export const defineFamily = <Fields extends Parameters>(family: Family<Fields>) => family as unknown as Family;

export const anyNumber = (doc: string) => parameter.number({ doc, min: -LARGEST, max: LARGEST });

export const NOT_NEGATIVE = [0, Number.POSITIVE_INFINITY] as const;
