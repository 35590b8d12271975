import { runTask } from '../../src/run/perform.ts';

self.onmessage = async ({ data }) => self.postMessage(await runTask(data));
