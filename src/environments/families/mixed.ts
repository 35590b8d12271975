import { type Parameters, parameter, type ValuesOf } from '../../model/parameters.ts';
import { listForArms } from '../lists.ts';
import { LARGEST } from '../magnitude.ts';
import { optionalMeansParameter } from '../means.ts';
import { checkedNames } from '../names.ts';
import { FAMILIES } from './catalogue.ts';
import { armsEnvironment } from './environment.ts';
import type { Family, FamilyArm } from './family.ts';

const armParameter = ({ type, summary, fields }: Family) =>
  parameter.object(
    {
      type: parameter.choice([type], { doc: 'The family' }),
      ...fields,
      name: parameter.text({ doc: "The arm's name; its number if left out", optional: true }),
    },
    { doc: summary },
  );

const FAMILY_OF_TYPE = Object.fromEntries(FAMILIES.map((family) => [family.type, family]));

function checkedArm(values: ValuesOf<Parameters>, arm: number): FamilyArm {
  const family = FAMILY_OF_TYPE[String(values.type)];
  family.check?.(values, `environment.arms.${arm}`);
  return { family, values };
}

export default armsEnvironment({
  type: 'mixed',
  summary: 'Each arm with a family and parameters of its own',
  parameters: {
    arms: listForArms(parameter.oneOf(FAMILIES.map(armParameter), { doc: 'An arm' }), { doc: 'The arms' }),
    means: optionalMeansParameter([-LARGEST, LARGEST], 'each arm moves there as its family does'),
  },
  armsOf: ({ arms }) => arms.map(checkedArm),
  namesOf({ arms }) {
    if (arms.every(({ name }) => name === undefined)) return undefined;
    return checkedNames(
      arms.map(({ name }, arm) => name ?? String(arm + 1)),
      arms.length,
      'arms',
    );
  },
});
