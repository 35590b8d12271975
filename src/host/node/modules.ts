import { randomUUID } from 'node:crypto';
import { createRequire, SourceMap } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HOST, scriptName } from '../script.ts';
import type { Exports, HostModules } from '../types.ts';

const urlOf = (code: string) => `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`;

function metaOf(filename: string) {
  const url = pathToFileURL(filename).href;
  const locate = (name: string) => (name.startsWith('.') ? name : pathToFileURL(createRequire(url).resolve(name)));
  return { url, filename, dirname: dirname(filename), resolve: (name: string) => new URL(locate(name), url).href };
}

export const modules: HostModules = {
  bundle: async (location, libraries) => (await import('./bundle.ts')).bundleModule(location, libraries),

  async run(bundle, libraries) {
    const { entry, text } = bundle;
    const loaded = new Map<string, Exports>();
    for (const name of bundle.libraries) loaded.set(name, await libraries[name]());
    // Values reach the bundle through an empty module that both import.
    const hostUrl = urlOf(`export default {}; // ${randomUUID()}`);
    Object.assign((await import(hostUrl)).default, {
      take: (library: string, name: string) => loaded.get(library)?.[name],
      metaOf: (file: string) => metaOf(resolve(dirname(entry), file)),
      require: createRequire(entry),
    });
    const head = `import ${HOST} from '${hostUrl}'; const { require } = ${HOST};`;
    return import(urlOf(`${head}\n${text}\n//# sourceURL=${scriptName(bundle)}`));
  },

  sourceOf({ sourceMap }, line, column) {
    const found = new SourceMap(JSON.parse(sourceMap)).findEntry(line, column);
    return 'originalSource' in found ? `${decodeURI(found.originalSource)}:${found.originalLine + 1}` : undefined;
  },
};
