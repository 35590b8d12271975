import type { Rewards } from '../model/facts.ts';
import { leader, NO_ARM, type Rule, type Sample } from './sample.ts';
import { type TestSettings, textbook } from './significance.ts';

/** Stops when the leading arm is significantly better than the control, or the control than every other arm. */
export function repeatedTestRule(rewards: Rewards, settings: TestSettings): Rule {
  const { arms } = rewards;
  const { control } = settings;
  const { compare } = textbook(rewards, settings);

  function controlBeatsAll(sample: Sample): boolean {
    for (let arm = 0; arm < arms; arm++) if (arm !== control && compare(sample, arm) !== 'worse') return false;
    return true;
  }

  return (sample, uniform) => {
    const best = leader(sample);
    if (best === NO_ARM) return NO_ARM;
    if (best === control) return controlBeatsAll(sample) ? control : NO_ARM;
    // Several arms may share the lead. Reservoir sampling picks evenly among those that pass.
    let chosen = NO_ARM;
    for (let arm = best, passed = 0; arm < arms; arm++) {
      if (sample.mean[arm] !== sample.mean[best] || compare(sample, arm) !== 'better') continue;
      passed++;
      if (passed === 1 || uniform() * passed < 1) chosen = arm;
    }
    return chosen;
  };
}
