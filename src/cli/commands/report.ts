import type { CommandModule } from 'yargs';
import { givenOnce } from '../command-line.ts';

export default {
  command: 'report <directory>',
  describe: 'Write report.html into a folder of results',
  builder: (yargs) =>
    yargs
      .positional('directory', { type: 'string', demandOption: true, describe: 'The folder that `run` wrote' })
      .option('figures', {
        type: 'string',
        requiresArg: true,
        describe: 'Also write each figure as SVG and PNG into this folder',
      })
      .check(givenOnce('directory', 'figures')),
  async handler({ directory, figures }) {
    const { report } = await import('../../report/index.ts');
    const { page } = await report(directory, { figures });
    console.error(`Wrote ${page}${figures === undefined ? '' : `, and its figures in ${figures}`}`);
  },
} satisfies CommandModule<object, { directory: string; figures?: string }>;
