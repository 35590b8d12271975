import { host } from '#host';

let last = 0;

/** Await this in long loops: every few milliseconds it lets workers be fed and Ctrl-C be heard. */
export function breathe(signal?: AbortSignal): Promise<void> | undefined {
  if (performance.now() - last < 4) return undefined;
  return host.threads.pause().then(() => {
    last = performance.now();
    signal?.throwIfAborted();
  });
}
