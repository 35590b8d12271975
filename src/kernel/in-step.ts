import { anyLane, repeatWhileAny, when } from './control.ts';
import { repeatUntil, variable } from './memory.ts';
import { canSplit, interrupt, rarely } from './passes.ts';
import { type Bool, bool } from './value.ts';

/** Runs a costly body for as long as a replicate's condition holds. Those that still need it are listed anew each time. */
export function whileRarely(condition: () => Bool, body: () => void): void {
  function step(): Bool {
    rarely(condition(), body);
    return condition();
  }
  if (!canSplit()) {
    when(condition(), () => repeatUntil(() => step().not()));
    return;
  }
  interrupt((inPass) =>
    repeatWhileAny(() => {
      const anyLeft = variable(bool(false));
      inPass(() => {
        const left = step();
        anyLeft.set(anyLeft.get().or(left));
      });
      return anyLane(anyLeft.get());
    }),
  );
}
