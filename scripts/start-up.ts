import type { Plugin } from 'esbuild';

/** Swaps a package for some source, in which `real:NAME` is the package as installed and `bundled:NAME` a copy of it. */
function replacing(name: string, source: () => string | Promise<string>): Plugin {
  return {
    name,
    setup({ onResolve, onLoad, resolve, initialOptions: { absWorkingDir: resolveDir } }) {
      const only = (path: string) => ({ filter: new RegExp(`^${path}$`) });
      onResolve(only(name), ({ pluginData }) => (pluginData ? undefined : { path: name, namespace: 'replaced' }));
      onResolve(only(`real:${name}`), () => ({ path: name, external: true }));
      onResolve(only(`bundled:${name}`), ({ kind }) => resolve(name, { kind, resolveDir, pluginData: true }));
      onLoad({ ...only(name), namespace: 'replaced' }, async () => ({ contents: await source() }));
    },
  };
}

/**
 * Arrow's many files take longer to load than a small study takes to run, so the command uses a bundled copy.
 * The library uses the installed package, so that its tables are of the caller's own classes. The two share their
 * chunks, and Arrow has no entry for just its files, so the choice is made at run time. Only its exports are used.
 */
export const arrowByCaller = replacing('apache-arrow', async () => {
  const names = Object.keys(await import('apache-arrow')).filter((name) => name !== 'default');
  return `export const { ${names} } =
    await (globalThis.isManyarmsCommand ? import('bundled:apache-arrow') : import('real:apache-arrow'));`;
});

/**
 * yargs imports string-width at every start, which takes about 30 ms to build a Unicode segmenter and its patterns, and
 * no option turns that off. Our help is plain text. Should yargs drop the package, this does nothing.
 */
export const plainTextWidth = replacing('string-width', () => 'export default (text) => text.length;');
