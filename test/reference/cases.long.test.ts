import { describe, it } from 'vitest';
import { simulate } from '../../src/index.ts';
import { expectAgreement } from './agreement.ts';
import cases from './cases.json' with { type: 'json' };

/** Each case names its source. The `se` of a published figure is the spread of the regret over the root of its runs. */
describe('published and independent results', () => {
  it.each(cases)('$name', async ({ spec, regret, se, rounding, source }) => {
    const { summary } = await simulate({ ...spec, record: { at: [spec.horizon] } });
    const row = summary.get(0);
    expectAgreement({ mean: row.regret_mean, se: row.regret_se }, { mean: regret, se }, { label: source, rounding });
  });
});
