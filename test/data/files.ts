import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Dataset } from '../../src/data/dataset.ts';
import { fileAt } from '../../src/data/source.ts';
import { loadStudy } from '../../src/study/index.ts';
import { scratch } from '../support/cli.ts';

export function fileOf(content: string | Uint8Array): string {
  const path = join(scratch({}), 'data');
  writeFileSync(path, content);
  return path;
}

export const inputOf = (path: string) => ({ files: [fileAt('data', path)] });

export const fixture = (name: string): Buffer =>
  Buffer.from(readFileSync(new URL(`fixtures/${name}.base64`, import.meta.url), 'utf8'), 'base64');

/** What a study's environment, by default `empirical`, makes of its files. */
export async function datasetOf(settings: object): Promise<Dataset> {
  const environment = { type: 'empirical', ...settings };
  const { resources } = await loadStudy({ horizon: 10, replicates: 4, environment, policies: ['uniform'] });
  return Object.values(resources.data)[0] as Dataset;
}

export async function meansOf(settings: object): Promise<Record<string, number>> {
  const { arms, means } = await datasetOf(settings);
  return Object.fromEntries(arms.map((name, arm) => [name, means[arm]]));
}
