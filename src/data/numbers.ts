export type Mark = '.' | ',';

/** What a text may mean: NaN where it is no number under that decimal mark. */
export type Readings = Record<Mark, number>;

const WORDS = new Map<string, number>([
  ...['true', 'yes', 'wahr', 'vrai', 'verdadero', 'vero'].map((word) => [word, 1] as const),
  ...['false', 'no', 'falsch', 'faux', 'falso'].map((word) => [word, 0] as const),
]);

/** Digits may be grouped by the other mark, a space or an apostrophe; in India the upper groups hold two. */
function grammar(decimal: Mark, grouping: Mark): RegExp {
  const gap = `[${grouping}\\s'’]`;
  return new RegExp(`^([1-9]\\d{0,2}(?:${gap}\\d{2,3})*${gap}\\d{3}|\\d*)(?:[${decimal}](\\d*))?(?:e([+-]?\\d+))?$`);
}
const GRAMMARS = { '.': grammar('.', ','), ',': grammar(',', '.') };

/** Reads numbers as spreadsheets show them: `1.234,5`, `4.5%`, `$3`, `(2)`, `−1`, `TRUE`. */
export function readings(written: string): Readings {
  const text = written.normalize('NFKC').trim().toLowerCase();
  const word = WORDS.get(text);
  if (word !== undefined) return { '.': word, ',': word };
  const shift = text.endsWith('%') ? -2 : 0;
  const signed = text
    .replace(/\s?%$|\s?\p{Sc}\s*/u, '')
    .replace(/^\((.*)\)$/, '-$1')
    .replaceAll('−', '-');
  const sign = signed.startsWith('-') ? '-' : '';
  const digits = signed.replace(/^[+-]/, '');
  const under = (mark: Mark) => {
    const [, whole = '', fraction = '', exponent = '0'] = GRAMMARS[mark].exec(digits) ?? [];
    if (whole + fraction === '') return Number.NaN;
    return Number(`${sign}${whole.replace(/\D/g, '')}.${fraction}e${Number(exponent) + shift}`);
  };
  return { '.': under('.'), ',': under(',') };
}

/** How R, pandas, spreadsheets, databases and advertising reports write that there is no number. */
const NO_NUMBER = /^(|na|n\/a|#n\/a|<na>|nan|null|\\n|-+|[–—])$/i;

export const isNoNumber = (text: string): boolean => NO_NUMBER.test(text.trim());
export const isNumber = (text: string): boolean => !Object.values(readings(text)).every(Number.isNaN);
export const isWord = (text: string): boolean => !isNoNumber(text) && !isNumber(text);

const PLAIN = { '.': /^-?\d+(?:\.\d+)?(?:e-?\d+)?\r?$/, ',': /^-?\d+(?:,\d+)?\r?$/ };
const WHOLE = /^-?\d+\r?$/;

/** The file has shown its decimal mark, and earlier values were read with the other. */
export class MisreadMark extends Error {
  readonly mark: Mark;

  constructor(mark: Mark) {
    super('the decimal mark was guessed wrongly');
    this.mark = mark;
  }
}

/** Reads one file's numbers. Its first value that only one decimal mark explains settles the mark for all. */
export class NumberReader {
  mark: Mark | undefined;
  /** Set by a value such as `1,234` that nothing has explained yet. */
  doubt: { text: string; either: Readings } | undefined;
  private guess: Mark | undefined;

  constructor(mark?: Mark) {
    this.mark = mark;
  }

  /** NaN if the text is no number. In a count, `1,234` and `1.234` can only be thousands. */
  read(text: string, usual: Mark, isCount: boolean): number {
    const { mark } = this;
    if (mark ? PLAIN[mark].test(text) : WHOLE.test(text)) return Number(mark === ',' ? text.replace(',', '.') : text);
    const either = readings(text);
    if (mark) return either[mark];
    if (Object.is(either['.'], either[','])) return either['.'];
    const fits = (number: number) => (isCount ? Number.isInteger(number) : !Number.isNaN(number));
    if (!fits(either[','])) return either[this.settle('.')];
    if (!fits(either['.'])) return either[this.settle(',')];
    // By custom `10,000` in a count is ten thousand, and elsewhere the usual mark is a decimal one.
    if (text.includes(usual) === isCount) this.doubt ??= { text, either };
    this.guess = usual;
    return either[usual];
  }

  private settle(mark: Mark): Mark {
    if (this.guess && this.guess !== mark) throw new MisreadMark(mark);
    this.mark = mark;
    this.doubt = undefined;
    return mark;
  }
}
