import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as maths from '../../src/maths/elementary.ts';
import { root } from '../support/cli.ts';

/** These only show results, or time them. */
const DISPLAY = /^(cli|report|messages|throughput)\b/;
const INEXACT = /Math\.(a?(sin|cos|tan)h?|atan2|exp|expm1|log|log1p|log2|log10|pow|cbrt|hypot)\b|(?<![^\w.]2) \*\* /;

it("nothing that reaches a result uses the runtime's own approximations", () => {
  const files = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' });
  const offending = files
    .filter((name) => name.endsWith('.ts') && !DISPLAY.test(name))
    .flatMap((name) =>
      readFileSync(join(root, 'src', name), 'utf8')
        .split('\n')
        .map((line) => `${name}: ${line}`),
    )
    .filter((line) => INEXACT.test(line) && !/: +(\/?\*|\/\/)/.test(line));
  expect(offending).toEqual([]);
});

it('powers of ten are the numbers that a spec would write', () => {
  for (let power = -22; power <= 22; power++) {
    expect(maths.pow(10, power)).toBe(Number(`1e${power}`));
    expect(maths.log10(Number(`1e${power}`))).toBe(power);
  }
});

it("agrees with the runtime's functions to a few roundings", () => {
  const positive = fc.double({ min: 1e-3, max: 50, noNaN: true });
  const property = fc.property(positive, positive, (a, b) => {
    for (const name of ['exp', 'expm1', 'log1p', 'pow', 'hypot'])
      expect({ ...maths }[name](a, -b) / Math[name](a, -b)).toBeCloseTo(1, 14);
  });
  fc.assert(property, { seed: 1 });
});
