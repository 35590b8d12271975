import type { CommandModule } from 'yargs';
import type { CatalogueEntry, Setting } from '../../index.ts';
import { InputError } from '../../messages/errors.ts';
import { suggest } from '../../messages/suggest.ts';
import { givenOnce } from '../command-line.ts';

export default {
  command: 'list [name]',
  describe: 'Show every policy and environment, with its parameters, defaults and source',
  builder: (yargs) =>
    yargs
      .positional('name', { type: 'string', describe: 'Only this type, or `policies`, `environments` or `study`' })
      .option('json', { type: 'boolean', describe: 'Print JSON' })
      .check(givenOnce('name')),
  async handler({ name, json }) {
    const { listCatalogue } = await import('../../index.ts');
    const all = await listCatalogue();
    const types = [...all.policies, ...all.environments].map(({ type }) => type);
    const known = ['policies', 'environments', 'study', ...types];
    if (name !== undefined && !known.includes(name))
      throw new InputError(`unknown name "${name}"; ${suggest(name, known)}`);
    const pick = (section: 'policies' | 'environments') =>
      all[section].filter(({ type }) => [undefined, section, type].includes(name));
    const [policies, environments] = [pick('policies'), pick('environments')];
    const policyOptions = policies.length ? all.policyOptions : [];
    const study = name === 'study' ? all.study : [];
    if (json) return console.log(JSON.stringify({ policies, environments, policyOptions, study }, null, 2));
    const sections = [
      ['Policies', policies.map(formatEntry).join('\n\n')],
      ['Any policy also takes', policyOptions.map(formatSetting).join('\n')],
      ['Environments', environments.map(formatEntry).join('\n\n')],
      ['A study takes environment, policies and', study.map(formatSetting).join('\n')],
    ];
    console.log(sections.flatMap(([title, text]) => (text ? `${title}:\n\n${text}` : [])).join('\n\n'));
  },
} satisfies CommandModule<object, { name: string | undefined; json: boolean | undefined }>;

function formatEntry({ type, summary, source, parameters }: CatalogueEntry): string {
  return [`${type}: ${summary}`, ...(source ? [`  Source: ${source}`] : []), ...parameters.map(formatSetting)].join(
    '\n',
  );
}

function formatSetting({ key, takes, required, default: fallback, doc }: Setting): string {
  const need = required ? 'required' : fallback === undefined ? 'optional' : `default ${JSON.stringify(fallback)}`;
  return `  ${key.padEnd(20)} ${doc} (${takes}; ${need})`;
}
