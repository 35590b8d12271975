import { loop, variable } from '../../kernel/index.ts';
import type { Memory } from '../../model/arm-statistics.ts';

/** Completes a memory in which any arm may change in any round, so that no term is worth keeping. */
export const asMemory = <Own extends Pick<Memory, 'start' | 'of' | 'total' | 'learn'>>(arms: number, own: Own) =>
  ({
    ...own,
    cached: (term) => term,
    ofCount: (term) => (arm) => term(arm.n),
    unseen() {
      const count = variable(0);
      loop(arms, (arm) => count.add(own.of(arm).n.eq(0).real()));
      return count.get();
    },
  }) as Own & Memory;
