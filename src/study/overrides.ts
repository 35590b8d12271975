import { isMapping, type Mapping, type Path, SpecError, shown } from './place.ts';

export const pathOf = (key: string): Path =>
  key.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) - 1 : step));

export const isUnder = (path: Path, key: string) => pathOf(key).every((step, depth) => step === path[depth]);

/** Sets a dotted key, in which positions count from 1, making the mappings that lead to it. */
export function override(spec: Mapping, key: string, value: unknown): void {
  const path = pathOf(key);
  let parent: unknown = spec;
  for (const [depth, step] of path.entries()) {
    const canHold = typeof step === 'number' ? Array.isArray(parent) && step in parent : isMapping(parent);
    if (!canHold || step === '__proto__') {
      throw new SpecError(path.slice(0, depth), `cannot set ${key} in ${shown(parent)}`);
    }
    const holder = parent as Mapping;
    if (depth === path.length - 1) holder[step] = value;
    else if (!Object.hasOwn(holder, step)) holder[step] = {};
    parent = holder[step];
  }
}
