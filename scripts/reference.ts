import { type CatalogueEntry, catalogue, type Setting } from '../src/study/catalogue.ts';

const escaped = (text: string) => text.replace(/[|*<]/g, '\\$&');

function table(settings: Setting[]): string {
  const rows = settings.map(({ key, takes, required, default: fallback, doc }) => {
    const shown = typeof fallback === 'string' ? fallback : JSON.stringify(fallback);
    return `| \`${key}\` | ${escaped(takes)} | ${required ? 'required' : shown ? `\`${shown}\`` : ''} | ${escaped(doc)} |`;
  });
  return ['| Key | Takes | Default | Meaning |', '|---|---|---|---|', ...rows].join('\n');
}

const section = ({ type, summary, source, parameters }: CatalogueEntry) =>
  [`### \`${type}\``, escaped(summary), source && `Source: ${escaped(source)}`, parameters.length && table(parameters)]
    .filter(Boolean)
    .join('\n\n');

export function referencePage(): string {
  const { study, policies, policyOptions, environments } = catalogue();
  const blocks = [
    '<!-- Written by `npm run generate` from the definitions in src. -->',
    '# Reference',
    'Every key of a study. [Studies](studies.md) explains sweeps and formulas; `manyarms list` prints the same tables.',
    '## Study',
    'A study takes an `environment`, its `policies`, and these keys.',
    table(study),
    '## Policies',
    'n is the number of rewards learnt for an arm, m their mean, t the number learnt for all arms, K the number of arms and T the horizon. Every policy takes these keys beside its own.',
    table(policyOptions),
    ...policies.map(section),
    '## Environments',
    'Every environment also takes a `label`.',
    ...environments.map(section),
  ];
  return `${blocks.join('\n\n')}\n`;
}
