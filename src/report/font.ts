import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { builtBrowserScript } from '../host/built.ts';

/** The build writes it beside the page's script. */
export const FONT_FILE = 'page-font.json';

/** Arimo, cut into subsets by alphabet. */
export interface PageFont {
  licence: string;
  /** `unicodeRange` is as in CSS, and `woff2` is in base 64. */
  faces: { weight: number; unicodeRange: string; woff2: string }[];
}

const characterClass = (unicodeRange: string) =>
  new RegExp(`[${unicodeRange.replace(/(?:U\+)?([\dA-F]+),?/g, '\\u{$1}')}]`, 'u');

/** CSS that carries the font, with its licence, in the alphabets that occur in `text`. */
export async function fontStyle(text: string): Promise<string> {
  const path = join(dirname(builtBrowserScript('page')), FONT_FILE);
  const { licence, faces }: PageFont = JSON.parse(await readFile(path, 'utf8'));
  const rules = faces
    .filter(({ unicodeRange }) => characterClass(unicodeRange).test(text))
    .map(
      ({ weight, unicodeRange, woff2 }) =>
        `@font-face { font-family: Arimo; font-weight: ${weight}; unicode-range: ${unicodeRange}; src: url(data:font/woff2;base64,${woff2}); }`,
    );
  return [`/*\n${licence}\n*/`, ...rules].join('\n');
}
