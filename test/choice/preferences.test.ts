import { expect, test } from 'vitest';
import { softmaxPreferences } from '../../src/choice/preferences.ts';
import { compileKernel } from '../../src/kernel/compile.ts';
import { defineFunction } from '../../src/kernel/control.ts';
import { eachLane, type LaneArray, laneArray } from '../../src/kernel/index.ts';
import { createRandom, total } from '../reference/random.ts';
import { range } from '../reference/simulate.ts';

const LANES = 8;
const [ARM, PUSH, SHARE, DRAWN] = range(4);

function compile(arms: number) {
  let cells!: LaneArray;
  const kernel = compileKernel(() => {
    const preferences = softmaxPreferences(arms);
    cells = laneArray(4).exposed();
    defineFunction('start', () => eachLane(preferences.start));
    defineFunction('ascend', () => eachLane(() => preferences.ascend(cells.get(ARM).int(), cells.get(PUSH))));
    defineFunction('draw', () => eachLane(() => cells.set(DRAWN, preferences.draw(cells.get(SHARE)).real())));
  });
  kernel.clear(LANES);
  kernel.call('start');
  return { kernel, cells };
}

function softmax(preferences: number[]): number[] {
  const top = Math.max(...preferences);
  const weights = preferences.map((preference) => Math.exp(preference - top));
  const sum = total(weights);
  return weights.map((weight) => weight / sum);
}

// Every fourth arm is forced, as by a floor, so arms also come back from weights that no float can hold.
test.each([1, 2, 7, 100, 150].flatMap((arms) => [0.1, 0.6, 400].map((step) => [arms, step])))(
  'preferences of %i arms follow their definition, with steps of %d',
  (arms, step) => {
    const random = createRandom(arms);
    const { kernel, cells } = compile(arms);
    const plain = range(LANES).map(() => Array(arms).fill(0));
    let worst = 0;
    // Huge steps are chaotic, and would in time magnify any rounding.
    for (let round = 0; round < (step > 1 ? 40 : 1000); round++) {
      for (const lane of range(LANES)) cells.write(lane, SHARE, random.uniform());
      kernel.call('draw');
      for (const [lane, preferences] of plain.entries()) {
        const [chances, drawn, share] = [softmax(preferences), cells.read(lane, DRAWN), cells.read(lane, SHARE)];
        const below = total(chances.slice(0, drawn));
        worst = Math.max(worst, below - share, share - below - chances[drawn]);
        const arm = round % 4 === 0 ? random.among(range(arms)) : drawn;
        const push = step * (random.normal() + (arm % 3) / 2);
        for (const other of range(arms)) preferences[other] += push * (Number(other === arm) - chances[other]);
        cells.write(lane, ARM, arm);
        cells.write(lane, PUSH, push);
      }
      kernel.call('ascend');
    }
    expect(worst).toBeLessThan(1e-5);
  },
);
