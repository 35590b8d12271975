/** A host for a page: files in a map, modules that were bundled beforehand, and Web Workers. */
import { HOST } from '../../src/host/script.ts';
import type { Bundle, Host } from '../../src/host/types.ts';

/** What the test puts into the page. Hashes of files and modules are the builder's, as Node gave them. */
export const world = {
  files: {} as Record<string, { text: string; hash: string }>,
  bundles: {} as Record<string, Bundle>,
  workerScript: '',
};

const stepsOf = (path: string) => path.split('/').filter((step) => step && step !== '.');

function bytesOf(location: string) {
  if (!(location in world.files)) throw new Error('no such file');
  return new TextEncoder().encode(world.files[location].text);
}

/** FNV-1a. Keys and checksums never leave the page, so they need not be Node's. */
function fnv(bytes: Uint8Array, seed = 0): number {
  return bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5 + seed) >>> 0;
}

function unsupported(): never {
  throw new Error('this host has only plain text');
}

const scriptUrl = (text: string) => URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));

export const host: Host = {
  files: {
    locate: (...paths) =>
      paths.reduce((from, path) => `/${stepsOf(path.startsWith('/') ? path : `${from}/${path}`).join('/')}`, '/'),
    relative: (folder, location) => stepsOf(location).slice(stepsOf(folder).length).join('/'),
    split: (path) => ({ folder: path.replace(/[^/]*$/, ''), name: path.replace(/^.*\//, '') }),
    kindOf: (location) => bytesOf(location) && 'file',
    namesIn: () => [],
    async *stream(path) {
      yield bytesOf(path as string);
    },
    async open(location) {
      const bytes = bytesOf(location);
      const read = async (start: number, end: number) => bytes.slice(start, end);
      return { size: bytes.length, read, gunzip: unsupported, decompress: unsupported };
    },
    revisionOf: () => '',
  },
  modules: {
    bundle: async (location) => ({ ...world.bundles[location], location, entry: location }),
    async run({ text, libraries: names }, libraries) {
      const loaded = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await libraries[name]()])));
      Object.assign(globalThis, { [HOST]: { take: (library: string, name: string) => loaded[library][name] } });
      return import(`data:text/javascript,${encodeURIComponent(text)}`);
    },
    sourceOf: () => undefined,
  },
  hashing: {
    ofText: (text) =>
      [0, 1, 2, 3].map((seed) => fnv(new TextEncoder().encode(text), seed).toString(16).padStart(8, '0')).join(''),
    ofFile: async (location) => world.files[location].hash,
    crc32: fnv,
  },
  threads: {
    cores: () => 2,
    start(size) {
      const workers = Array.from({ length: size }, () => new Worker(scriptUrl(world.workerScript)));
      const turns = workers.map(() => Promise.resolve());
      let next = 0;
      return {
        run: (request) =>
          new Promise((resolve, reject) => {
            const place = next++ % size;
            const worker = workers[place];
            const ask = (done: () => void) => {
              worker.onmessage = ({ data }) => done(resolve(data));
              worker.onerror = ({ message }) => done(reject(new Error(message)));
              worker.postMessage(request);
            };
            turns[place] = turns[place].then(() => new Promise(ask));
          }),
        async destroy() {
          for (const worker of workers) worker.terminate();
        },
      };
    },
    sharedMemory: (bytes) => new ArrayBuffer(bytes),
    pause: () => new Promise((resume) => setTimeout(resume)),
    busySeconds: () => 0,
    peakMemoryBytes: () => 0,
    hardware: () => ({ cpu: 'unknown', cores: 2, memoryBytes: 0, platform: 'browser', node: '' }),
  },
};
