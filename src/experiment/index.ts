import { SettingError } from '../messages/errors.ts';
import type { Facts } from '../model/facts.ts';
import type { ObserverFactory } from '../model/observer.ts';
import type { Inference } from '../model/settings.ts';
import { controlOf } from './control.ts';
import { checkDelay } from './delays.ts';
import { checkFloor } from './traffic.ts';

/** Verdicts, errors and tests need one true mean for each of several arms. */
function checkComparable({ arms, unknownMeans, changing, context }: Facts, key: string): void {
  const refuse = (reason: string): never => {
    throw new SettingError(key, reason);
  };
  if (arms < 2) refuse('it compares arms, and this environment has only one');
  if (unknownMeans) refuse('it needs the true means, and a replayed log has none: resample it with type: empirical');
  if (changing) {
    refuse(`it needs one true mean for each arm, and here the means ${context ? 'depend on the context' : 'change'}`);
  }
}

const testSettings = (inference: Inference, facts: Facts) => ({
  alpha: inference.alpha,
  control: controlOf(inference, facts),
});

/** The statistics are slow to load, so each observer is imported only by the cells that ask for it. */
export const observerFactories: ObserverFactory[] = [
  ({ cell, facts }) => {
    checkDelay(cell.feedback);
    checkFloor(cell.policy.options, facts.arms);
    if (cell.inference) checkComparable(facts, 'inference');
    if (cell.policy.options.stopping) checkComparable(facts, 'policy.stopping');
    return undefined;
  },
  ({ cell, facts }) => {
    const { stopping } = cell.policy.options;
    return stopping && import('./stopping.ts').then(({ stoppingObserver }) => stoppingObserver(stopping, cell, facts));
  },
  ({ cell: { inference, policy }, facts }) => {
    if (!inference && !policy.options.stopping) return undefined;
    return import('./verdicts.ts').then(({ declaredByFinalTest, declaredByStopping, verdictsObserver }) => {
      const finalTest = inference && !policy.options.stopping;
      const declarations = finalTest ? declaredByFinalTest(facts, testSettings(inference, facts)) : declaredByStopping;
      return verdictsObserver(declarations, facts, controlOf(inference, facts));
    });
  },
  ({ cell: { inference }, facts }) =>
    inference &&
    import('./inference.ts').then(({ inferenceObserver }) => inferenceObserver(testSettings(inference, facts), facts)),
  ({ cell, facts }) => {
    const { inference } = cell;
    if (!inference?.calibrate) return undefined;
    return import('./calibration.ts').then(({ calibrationObserver }) =>
      calibrationObserver(testSettings(inference, facts), cell, facts),
    );
  },
];
