import { host } from '#host';

export interface HashedFile {
  path: string;
  location: string;
  hash: string;
}

const revisionOf = ({ location }: HashedFile) => {
  try {
    return host.files.revisionOf(location);
  } catch {
    return undefined;
  }
};

/**
 * Call before reading files. The result, called afterwards, finds one whose bytes as read may not be those of its hash.
 * The second hash finds an edit that stays, and the revision finds one that was undone meanwhile.
 */
export function watchForEdits(files: readonly HashedFile[]): () => Promise<HashedFile | undefined> {
  const revisions = files.map(revisionOf);
  return async () => {
    for (const [index, file] of files.entries()) {
      const hash = await host.hashing.ofFile(file.location).catch(() => undefined);
      if (hash !== file.hash || revisionOf(file) !== revisions[index]) return file;
    }
    return undefined;
  };
}
