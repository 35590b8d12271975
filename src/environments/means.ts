import { betaDraw, laneArray, loop, type Real } from '../kernel/index.ts';
import { SettingError } from '../messages/errors.ts';
import type { EnvironmentSetup, Facts, World } from '../model/environment.ts';
import { parameter, type ValueOf } from '../model/parameters.ts';
import { MAX_ARMS } from '../model/settings.ts';

/** Squares of sums over any horizon stay finite below this. */
export const LARGEST = 1e100;

/** Where rewards are far larger than their spread, sums are kept around a typical one. */
export const centreOf = (typical: number, spread: number): number => (Math.abs(typical) > 1000 * spread ? typical : 0);

const number = (doc: string, value: number) => parameter.number({ doc, default: value, min: -LARGEST, max: LARGEST });
const shape = (doc: string) => parameter.number({ doc, default: 1, min: 1 / LARGEST, max: 1e15 });
const arms = parameter.integer({ doc: 'The number of arms', min: 1, max: MAX_ARMS });
const draw = <const Name extends string>(name: Name) => parameter.choice([name], { doc: 'The distribution' });

const DRAWS = [
  parameter.object(
    { draw: draw('uniform'), arms, low: number('The least mean', 0), high: number('The greatest mean', 1) },
    { doc: 'Uniform means' },
  ),
  parameter.object(
    {
      draw: draw('normal'),
      arms,
      mean: number('Their mean', 0),
      sd: parameter.number({ doc: 'Their standard deviation', default: 1, min: 0, max: LARGEST }),
    },
    { doc: 'Normal means' },
  ),
  parameter.object(
    { draw: draw('beta'), arms, a: shape('The first shape'), b: shape('The second') },
    { doc: 'Beta means' },
  ),
] as const;

/** A list of means within these limits, or a distribution to draw them from. */
export const meansParameter = (min: number, max: number) =>
  parameter.oneOf(
    [
      parameter.list(parameter.number({ doc: "An arm's mean", min, max }), {
        doc: 'One for each arm',
        minLength: 1,
        maxLength: MAX_ARMS,
      }),
      ...DRAWS,
    ],
    { doc: "The arms' means, or a distribution from which each replicate draws its own" },
  );

export type GivenMeans = ValueOf<ReturnType<typeof meansParameter>>;
export type Means = Pick<World, 'start' | 'observe' | 'best'> & Required<Pick<World, 'mean'>>;

const isListed = (means: GivenMeans): means is readonly number[] => Array.isArray(means);

/** The arms and their means, with the greatest mean or a typical one. Drawn means must lie within the range. */
export function describeMeans(
  means: GivenMeans,
  range?: Facts['range'],
): Pick<Facts, 'arms' | 'means'> & { typical: number } {
  if (isListed(means)) return { arms: means.length, means, typical: means.reduce((a, b) => Math.max(a, b)) };
  if (means.draw === 'uniform' && means.low > means.high) {
    throw new SettingError('environment.means.low', `it is ${means.low}, above high, which is ${means.high}`);
  }
  const infinite = Number.POSITIVE_INFINITY;
  const [low, high] =
    means.draw === 'uniform' ? [means.low, means.high] : means.draw === 'beta' ? [0, 1] : [-infinite, infinite];
  if (range && (low < range[0] || high > range[1])) {
    throw new SettingError(
      'environment.means',
      `these draws can fall outside [${range.join(', ')}], where the means must lie`,
    );
  }
  return { arms: means.arms, typical: means.draw === 'normal' ? means.mean : high };
}

export function traceMeans(setup: EnvironmentSetup): Means {
  const { arms, fixed, input, table, random } = setup;
  const given = ({ parameters }: { parameters: Record<string, unknown> }) => parameters.means as Record<string, number>;
  const distribution = fixed((setting) => given(setting).draw as unknown);
  if (!distribution) {
    const listed = table(arms, ({ parameters }) => parameters.means as number[]);
    return { mean: (arm) => listed.get(arm) };
  }
  const value = (key: string) => input((setting) => given(setting)[key]);
  const drawOne = (): Real => {
    if (distribution === 'beta') return betaDraw(random, value('a'), value('b'));
    if (distribution === 'normal') return value('mean').add(value('sd').mul(random.normal()));
    return value('low').add(value('high').sub(value('low')).mul(random.uniform()));
  };
  const drawn = laneArray(arms);
  return { start: () => loop(arms, (arm) => drawn.set(arm, drawOne())), mean: (arm) => drawn.get(arm) };
}
