import { host } from '#host';
import { isMapping, type Mapping } from './place.ts';

const MAX_DETAIL = 60;

interface Unlabelled {
  /** The label given, or else the type. */
  name: string;
  written: Mapping;
}

/** A distinct label for each entry. Entries of one name are told apart by their data files, other keys, or number. */
export function uniqueLabels(entries: Unlabelled[]): string[] {
  const groups = new Map<string, Mapping[]>();
  const settings = entries.map(({ name, written: { parameters, ...rest } }) => {
    const flat = { ...rest, ...(isMapping(parameters) && parameters) };
    groups
      .set(name, groups.get(name) ?? [])
      .get(name)
      ?.push(flat);
    return flat as Mapping;
  });
  const differingKeys = new Map([...groups].map(([name, group]) => [name, keysThatDiffer(group)]));
  const namedByFile = new Set([...groups].flatMap(([name, group]) => (filesDiffer(group) ? name : [])));
  const detailed = entries.map(({ name }, index) => {
    if (namedByFile.has(name)) return `${name} ${fileName(settings[index])}`;
    const keys = differingKeys.get(name)?.filter((key) => key in settings[index]) ?? [];
    const details = keys.map((key) => ` ${key}=${compact(settings[index][key])}`);
    return name + details.filter((detail) => detail.length <= MAX_DETAIL).join('');
  });
  const taken = new Set(detailed);
  const counts = new Map<string, number>();
  return detailed.map((label) => {
    let count = (counts.get(label) ?? 0) + 1;
    while (count > 1 && taken.has(`${label} #${count}`)) count++;
    counts.set(label, count);
    return count > 1 ? `${label} #${count}` : label;
  });
}

const fileName = ({ file }: Mapping) => (typeof file === 'string' ? host.files.split(file).name : '');

const filesDiffer = (group: Mapping[]) =>
  group.length > 1 && group.every(fileName) && new Set(group.map(fileName)).size === group.length;

function keysThatDiffer(group: Mapping[]): string[] {
  if (group.length === 1) return [];
  const keys = new Set(group.flatMap(Object.keys));
  return [...keys].filter((key) => key !== 'label' && new Set(group.map((each) => compact(each[key]))).size > 1);
}

const compact = (value: unknown) => JSON.stringify(value)?.replaceAll('"', '');
