import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { Spec } from '../../src/study/index.ts';
import { percent, type Row, ratio, run, sweep, TWO, ucb } from '../command.ts';
import { figure, here, scratch } from '../measure.ts';

/** The rows of `system` on what cells cost beside their rounds. */
export const SWEEPS: Record<string, () => Promise<Row[]>> = {
  async wide() {
    const rows: Row[] = [];
    for (const horizon of [100, 1000]) {
      const rest = { horizon, record: { at: [horizon] } };
      const [wide, one] = [await run(sweep(10_000, 400, rest), TWO), await run(ucb(4e6, rest), TWO)];
      rows.push([
        `10,000 cells of 400 against one cell, horizon ${horizon}`,
        ratio(wide.wall, one.wall),
        'at most 1.5x',
      ]);
    }
    return rows;
  },
  async kernels() {
    const { policies } = parse(readFileSync(here('../examples/policy-catalogue.yaml'), 'utf8'));
    const secondsOn = async (from: number, to: number) => {
      const vars = { gap: { from: 0.02, to: 0.2, points: 10 } };
      const environment = { type: 'bernoulli', means: [0.5, '0.5 - gap'] };
      return (await run({ horizon: 200, replicates: 256, vars, environment, policies: policies.slice(from, to) }, TWO))
        .wall;
    };
    const [whole, halves] = [await secondsOn(0, 24), (await secondsOn(0, 12)) + (await secondsOn(12, 24))];
    return [['24 policies × 10 gaps against the same as two studies', ratio(whole, halves), 'at most 1x']];
  },
  async 'many-cores'() {
    const { onStandIns } = await import('../stand-ins.ts');
    const short = (replicates: number, horizon: number) =>
      sweep(100_000, replicates, { horizon, record: { at: [horizon] } });
    const specs = {
      'One cell of 2e9 replicates': ucb(2e9),
      '100,000 cells of 400 × 100 rounds': short(400, 100),
      '100,000 cells of 1,000 × 1,000 rounds': short(1000, 1000),
      '100,000 cells of 5,000 × 1,000 rounds': short(5000, 1000),
    };
    const rows: Row[] = [];
    for (const [name, spec] of Object.entries(specs)) {
      const { efficiency, seconds, cellSeconds } = await onStandIns(spec as Spec, 64, scratch());
      const measured = `${percent(efficiency)} (${figure(seconds)} s; a cell takes ${figure(1000 * cellSeconds)} ms)`;
      rows.push([`${name}: efficiency of 64 stand-in workers`, measured, 'at least 85%']);
    }
    return rows;
  },
};
