import { InputError } from '../messages/errors.ts';

const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The command as it could be typed again. A queue's URL may hold a password anywhere, so none of it is kept. */
export function commandLine(args = process.argv.slice(2)): string {
  const words = args.map((word, at) =>
    args[at - 1] === '--queue' ? 'URL' : word.replace(/^--queue=.*/s, '--queue=URL'),
  );
  return ['manyarms', ...words.map(quote)].join(' ');
}

/** A check for yargs, which would turn a repeated flag into a list. */
export const givenOnce =
  (...names: string[]) =>
  (argv: Record<string, unknown>) => {
    const repeated = names.find((name) => Array.isArray(argv[name]));
    if (repeated) throw new InputError(`--${repeated} is given more than once`);
    return true;
  };
