import { InputError } from '../messages/errors.ts';
import type { Wanted } from './layout.ts';
import type { Batch, DataFile } from './source.ts';

/** Goes by the first bytes, since a file's name may be anything. Each reader is loaded only when used. */
export async function* batchesOf(file: DataFile, wanted: Wanted): AsyncGenerator<Batch> {
  const bytes = await file.open();
  const start = String.fromCharCode(...(await bytes.read(0, 6)));
  if (start === '') return;
  if (start.startsWith('PK\x03\x04') || start.startsWith('\xd0\xcf\x11\xe0')) {
    throw new InputError('this is a workbook or a zip archive; save the sheet as "CSV UTF-8"');
  }
  if (start.startsWith('PAR1')) {
    yield* (await import('./parquet.ts')).readParquet(bytes);
  } else if (start === 'ARROW1' || start.startsWith('\xff\xff\xff\xff')) {
    const [{ readArrow }, { partsOfFile, partsOfStream }] = await Promise.all([
      import('./arrow.ts'),
      import('./arrow-parts.ts'),
    ]);
    yield* readArrow(start === 'ARROW1' ? partsOfFile(bytes) : partsOfStream(bytes));
  } else {
    yield* (await import('./csv.ts')).readCsv(bytes, wanted, start.startsWith('\x1f\x8b'));
  }
}

/** Does some work on one of the files, and blames that file for whatever goes wrong. The caller names a lone file. */
export async function onFile<Result>(file: DataFile, isLone: boolean, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const { message } = error as Error;
    const reason = error instanceof InputError ? message : `the file cannot be read and may be damaged (${message})`;
    throw new InputError(isLone ? reason : `${file.name}: ${reason}`, { cause: error });
  }
}
