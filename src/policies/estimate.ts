import { type Arm, parameter, type Real, select } from '../authoring.ts';

/** For policies that rank arms by their estimates. */
export const initialParameter = parameter.number({
  doc: "An arm's estimate until its first reward replaces it; with it there is no warm-up",
  optional: true,
  min: -1e100,
  max: 1e100,
});

export const warmupUnlessInitial = ({ parameters }: { parameters: { initial?: number } }): number =>
  parameters.initial === undefined ? 1 : 0;

export const estimateFrom =
  (initial: Real | undefined) =>
  (arm: Arm): Real =>
    initial ? select(arm.n.gt(0), arm.mean, initial) : arm.mean;
