import { accessSync, closeSync, constants, existsSync, fsync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { makeFolder } from '../host/make-folder.ts';
import { InputError } from '../messages/errors.ts';
import type { Study } from '../model/study.ts';
import { hashIfAny, mayHoldDerived, removeDerived } from '../results/derived.ts';
import { replaceFile, writeAll } from '../results/files.ts';
import { RUN_TABLES, type RunInfo, type RunTableName } from '../results/format.ts';
import type { Sink } from '../results/writer.ts';
import { Checkpoint, JOURNALS } from './checkpoint.ts';
import { systemCause } from './disk.ts';
import { listed } from './listed.ts';
import { acquireLock, type Lock } from './lock.ts';
import { CHECKPOINT, type Manifest, readManifest, studyId, writeManifest } from './manifest.ts';
import type { Shard } from './shards.ts';
import { clearSpools } from './spool.ts';
import { ENGINE } from './version.ts';

export interface Claim {
  study: Study;
  shard?: Shard;
  overwrite?: boolean;
  signal?: AbortSignal;
  onMessage?(text: string): void;
}

/** The ids of the studies whose tables are in a folder. Refuses files that are in the way and not ours. */
async function studiesIn(directory: string): Promise<string[]> {
  const foreign = (name: string) =>
    new InputError(
      `${join(directory, name)} is damaged or was not written by manyarms; move it, or choose another folder`,
    );
  const tables = RUN_TABLES.filter((name) => existsSync(join(directory, `${name}.arrow`)));
  const hasInfo = existsSync(join(directory, 'run.json'));
  if (!tables.length && !hasInfo) return [];
  const { openTable, readRunInfo } = await import('../results/read.ts');
  if (hasInfo && !(await readRunInfo(directory))) throw foreign('run.json');
  const ids = [];
  for (const name of tables) {
    const table = await openTable(directory, name).catch(() => undefined);
    if (!table) throw foreign(`${name}.arrow`);
    await table.close();
    ids.push(studyId(table.metadata, table.metadata.version));
  }
  return ids;
}

/** A results folder, held by this run. New tables are drafted beside the checkpoint and moved in at the end. */
export class Folder {
  readonly directory: string;
  readonly checkpoint: Checkpoint;
  private readonly lock: Lock;
  private readonly manifest: Manifest;
  private readonly replacing: boolean;
  private readonly onMessage: Claim['onMessage'];
  private readonly drafts = new Map<RunTableName, number>();

  private constructor(
    directory: string,
    lock: Lock,
    manifest: Manifest,
    replacing: boolean,
    onMessage: Claim['onMessage'],
  ) {
    this.onMessage = onMessage;
    this.directory = directory;
    this.lock = lock;
    this.manifest = manifest;
    this.replacing = replacing;
    this.checkpoint = new Checkpoint(join(directory, CHECKPOINT), lock.check);
  }

  static async claim(directory: string, { study, shard, overwrite, signal, onMessage }: Claim): Promise<Folder> {
    if (!directory) throw new InputError('out: expected the name of a folder');
    const inner = join(directory, CHECKPOINT);
    const manifest: Manifest = { engine: ENGINE, study: studyId(study), name: study.name, shard };
    const refuse = (held: string) => {
      if (!overwrite)
        throw new InputError(`${directory} holds ${held}; use --overwrite, or choose another folder with --out`);
    };
    let lock: Lock | undefined;
    try {
      const checkTables = async () => {
        const replacing = (await studiesIn(directory)).some((id) => id !== manifest.study);
        if (replacing) refuse('the results of a different study, or of another version of manyarms');
        return replacing;
      };
      // A folder that is refused is left exactly as it was.
      if (!existsSync(inner)) await checkTables();
      makeFolder(inner);
      accessSync(directory, constants.W_OK);
      lock = await acquireLock(inner, directory, signal);
      const replacing = await checkTables();
      const earlier = readManifest(directory);
      const hasWork = Object.values(JOURNALS).some(
        (name) => statSync(join(inner, name), { throwIfNoEntry: false })?.size,
      );
      if (earlier && hasWork) {
        if (earlier.study !== manifest.study) refuse('the saved progress of a different study');
        if (JSON.stringify(earlier.shard) !== JSON.stringify(shard)) {
          refuse(earlier.shard ? `shard ${earlier.shard.index}/${earlier.shard.of} of this study` : 'this whole study');
        }
      }
      await writeManifest(directory, manifest);
      clearSpools(inner);
      return new Folder(directory, lock, manifest, replacing, onMessage);
    } catch (error) {
      lock?.release();
      const cause = systemCause(error);
      throw cause ? new InputError(`Cannot write results to ${directory}: ${cause}`) : error;
    }
  }

  draft(name: RunTableName): Sink {
    // A new file, never one that a run taken for dead might still be writing.
    rmSync(this.draftPath(name), { force: true });
    const descriptor = openSync(this.draftPath(name), 'wx');
    this.drafts.set(name, descriptor);
    return (bytes) => writeAll(descriptor, bytes);
  }

  /** Moves the drafts in, `summary` last, and removes what was made from the tables that they replace. */
  async publish(info: RunInfo, source?: Manifest['source']): Promise<void> {
    const infoDraft = join(this.directory, CHECKPOINT, 'run.json.draft');
    await Promise.all([
      ...[...this.drafts.values()].map((descriptor) => promisify(fsync)(descriptor)),
      replaceFile(infoDraft, `${JSON.stringify(info, null, 2)}\n`),
    ]);
    this.lock.check();
    if (mayHoldDerived(this.directory) && (await this.changesTables())) await this.removeOutdated();
    if (this.replacing) await this.removeOtherThroughput();
    for (const name of RUN_TABLES) {
      const path = join(this.directory, `${name}.arrow`);
      if (this.drafts.has(name)) renameSync(this.draftPath(name), path);
      else if (this.replacing) rmSync(path, { force: true });
    }
    renameSync(infoDraft, join(this.directory, 'run.json'));
    if (source) await writeManifest(this.directory, { ...this.manifest, source });
  }

  async close(): Promise<void> {
    for (const descriptor of this.drafts.values()) closeSync(descriptor);
    await this.checkpoint.close();
    if (this.lock.isHeld()) {
      for (const name of RUN_TABLES) rmSync(this.draftPath(name), { force: true });
      clearSpools(this.checkpoint.directory);
    }
    this.lock.release();
  }

  private async changesTables(): Promise<boolean> {
    if (this.replacing) return true;
    for (const name of this.drafts.keys()) {
      const held = await hashIfAny(join(this.directory, `${name}.arrow`));
      if (held !== (await hashIfAny(this.draftPath(name)))) return true;
    }
    return false;
  }

  private async removeOutdated(): Promise<void> {
    const { removed, kept } = await removeDerived(this.directory);
    if (removed.length) this.onMessage?.(`Removed what was made from the earlier tables: ${listed(removed, 5)}.`);
    if (kept.length) {
      this.onMessage?.(
        `Left as they are, since they may be your own work, though they are not from this run: ${listed(kept, 5)}.`,
      );
    }
  }

  private async removeOtherThroughput(): Promise<void> {
    const { openTable, tablePath } = await import('../results/read.ts');
    const table = await openTable(this.directory, 'throughput').catch(() => undefined);
    await table?.close();
    if (table && studyId(table.metadata, table.metadata.version) !== this.manifest.study) {
      rmSync(tablePath(this.directory, 'throughput'));
    }
  }

  private draftPath(name: RunTableName): string {
    return join(this.directory, CHECKPOINT, `${name}.arrow.draft`);
  }
}
