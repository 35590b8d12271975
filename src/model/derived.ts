import type { NumberRules, Parameters, Typed } from './parameters.ts';
import type { PolicyCell } from './policy.ts';

type Derive = (cell: PolicyCell<Record<string, Typed<number, object>>>) => number;

/** A policy's number whose default follows from the cell, and from the parameters that are listed before it. */
export function derived(rules: NumberRules & { kind?: 'integer' }, derive: Derive): Typed<number, object> {
  const described = { kind: 'number' as const, optional: true, ...rules, derive };
  return described;
}

/** Fills in those that the spec leaves out. */
export function deriveParameters(described: Parameters = {}, cell: PolicyCell): void {
  for (const name in described) {
    const { derive } = described[name] as { derive?: Derive };
    if (!derive || cell.parameters[name] !== undefined) continue;
    cell.parameters = Object.assign({}, cell.parameters, { [name]: derive(cell as never) });
  }
}
