import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Bundle, findBundle, HOST, placeOf, scriptName } from '../host/bundles.ts';
import { describeThrown, SettingError } from '../messages/errors.ts';
import type { FileRef } from '../model/parameters.ts';
import { checkKeys } from './hooks.ts';

/** A module gets the running copy of manyarms, whatever its project has installed: two tracers cannot work together. */
export const LIBRARIES: Record<string, () => Promise<Record<string, unknown>>> = {
  manyarms: () => import('../index.ts'),
  'manyarms/authoring': () => import('../authoring.ts'),
};

const loaded = new Map<string, Promise<unknown>>();

const urlOf = (code: string) => `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`;

function metaOf(filename: string) {
  const url = pathToFileURL(filename).href;
  const locate = (name: string) => (name.startsWith('.') ? name : pathToFileURL(createRequire(url).resolve(name)));
  return { url, filename, dirname: dirname(filename), resolve: (name: string) => new URL(locate(name), url).href };
}

async function importBundle(bundle: Bundle) {
  const { entry, text } = bundle;
  const libraries = new Map<string, Record<string, unknown>>();
  for (const name of bundle.libraries) libraries.set(name, await LIBRARIES[name]());
  // Values reach the bundle through an empty module that both import.
  const hostUrl = urlOf(`export default {}; // ${randomUUID()}`);
  Object.assign((await import(hostUrl)).default, {
    take: (library: string, name: string) => libraries.get(library)?.[name],
    metaOf: (file: string) => metaOf(resolve(dirname(entry), file)),
    require: createRequire(entry),
  });
  const head = `import ${HOST} from '${hostUrl}'; const { require } = ${HOST};`;
  return import(urlOf(`${head}\n${text}\n//# sourceURL=${scriptName(bundle)}`));
}

async function importDefinition(kind: 'policy' | 'environment', module: FileRef, location: string): Promise<unknown> {
  const refuse = (reason: string) => new SettingError(`${kind}.module`, `${module.path} ${reason}`);
  const bundle = findBundle(module.hash, location);
  if (!bundle) throw refuse('was not read by this process: load its study here');
  const exported = await importBundle(bundle).catch((thrown) => {
    const reason = describeThrown(thrown).replace(/data:text\/javascript;base64,[\w+/=]*/g, module.path);
    const place = placeOf(thrown);
    throw refuse(`cannot be loaded: ${place ? `${place}: ` : ''}${reason}`);
  });
  // In CommonJS, `exports.default` is one level down.
  const definition = exported.default?.default ?? exported.default;
  const ways = kind === 'policy' ? ['create', 'trace', 'index'] : ['create', 'trace'];
  if (ways.filter((way) => typeof definition?.[way] === (way === 'index' ? 'string' : 'function')).length !== 1) {
    throw refuse(
      `must export as its default a ${kind} with a trace or a create function${kind === 'policy' ? ', or an index formula' : ''}`,
    );
  }
  if (definition.create && definition.memory)
    throw refuse('has a memory, which only an index or a trace function can read');
  try {
    checkKeys(kind, definition);
  } catch (error) {
    throw refuse(`has an ${describeThrown(error)}`);
  }
  if (kind === 'environment' && typeof definition.describe !== 'function')
    throw refuse('must have a describe function');
  return definition;
}

/** Imports a user's module as it was when it got its hash, once for each content and place. */
export function loadModule<Definition>(
  kind: 'policy' | 'environment',
  module: FileRef,
  location: string,
): Promise<Definition> {
  const key = `${kind} ${module.hash} ${location}`;
  const definition = loaded.get(key) ?? importDefinition(kind, module, location);
  loaded.set(key, definition);
  definition.catch(() => loaded.delete(key));
  return definition as Promise<Definition>;
}
