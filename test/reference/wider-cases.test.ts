import { describe, expect, it } from 'vitest';
import { simulate } from '../../src/index.ts';
import { expectAgreement } from './agreement.ts';
import cases from './wider-cases.json' with { type: 'json' };

/** `expect` maps a column of `summary` to its value and standard error, from the case's `source`. */
describe('independent results for any column of the summary', () => {
  it.each(cases)('$topic: $name', async ({ spec, expect: columns, source }) => {
    const { summary } = await simulate({ record: { at: [spec.horizon] }, ...spec });
    expect(summary.numRows).toBe(1);
    const row = summary.get(0);
    for (const [name, [mean, se]] of Object.entries(columns)) {
      const ours = { mean: row[name], se: row[`${name}_se`] ?? row[name.replace(/_mean$/, '_se')] };
      expect(ours.mean, name).toBeTypeOf('number');
      expectAgreement(ours, { mean, se }, { label: `${name} (${source})` });
    }
  });
});
