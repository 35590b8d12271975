import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { PageFont } from '../src/report/font.ts';

const WEIGHTS = [400, 700];

const inPackage = (name: string) => createRequire(import.meta.url).resolve(`@fontsource/arimo/${name}`);

/** The font of the report's page, and the files that it comes from. */
export function pageFont(): { font: PageFont; files: string[] } {
  const ranges: Record<string, string> = JSON.parse(readFileSync(inPackage('unicode.json'), 'utf8'));
  const sources = Object.entries(ranges).flatMap(([subset, unicodeRange]) =>
    WEIGHTS.map((weight) => ({
      weight,
      unicodeRange,
      file: inPackage(`files/arimo-${subset}-${weight}-normal.woff2`),
    })),
  );
  const faces = sources.map(({ file, ...face }) => ({ ...face, woff2: readFileSync(file, 'base64') }));
  const licence = readFileSync(inPackage('LICENSE'), 'utf8').trim();
  return { font: { licence, faces }, files: sources.map(({ file }) => file) };
}
