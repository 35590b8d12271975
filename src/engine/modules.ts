import { pathToFileURL } from 'node:url';
import { describeThrown, SettingError } from '../messages/errors.ts';
import type { FileRef } from '../model/parameters.ts';

const loaded = new Map<string, Promise<unknown>>();
let typeScriptReady: Promise<unknown> | undefined;

async function importDefinition(kind: string, module: FileRef, location: string): Promise<unknown> {
  const refuse = (reason: string) => new SettingError(`${kind}.module`, `${module.path} ${reason}`);
  if (/\.[cm]?ts$/.test(location)) {
    typeScriptReady ??= import('tsx/esm/api').then(({ register }) => register());
    await typeScriptReady;
  }
  // The hash makes an edited module a new one to a process that has loaded it before.
  const exported = await import(`${pathToFileURL(location)}?${module.hash}`).catch((thrown) => {
    throw refuse(`cannot be loaded: ${describeThrown(thrown)}`);
  });
  // Outside a package of type "module", a TypeScript file is CommonJS and its default export is one level down.
  const definition = exported.default?.default ?? exported.default;
  if (typeof definition?.trace !== 'function' && typeof definition?.create !== 'function') {
    throw refuse(`must export as its default a ${kind} with a trace or a create function`);
  }
  if (kind === 'environment' && typeof definition.describe !== 'function')
    throw refuse('must have a describe function');
  return definition;
}

/** Imports a user's module, once for each content. */
export function loadModule<Definition>(kind: string, module: FileRef, location: string): Promise<Definition> {
  const key = `${kind} ${module.hash}`;
  const definition = loaded.get(key) ?? importDefinition(kind, module, location);
  loaded.set(key, definition);
  definition.catch(() => loaded.delete(key));
  return definition as Promise<Definition>;
}
