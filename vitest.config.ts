import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (name: string) => fileURLToPath(new URL(`src/${name}.ts`, import.meta.url));

const LONG = 'test/**/*.long.test.ts';

/** `npm test` runs the first. `.ci/run` runs them all, each as `vitest run --mode <name>`. */
const MODES = {
  test: { include: ['test/**/*.test.ts'], exclude: [LONG] },
  // Checks that need many seconds: large samples, large files, killing and resuming.
  long: { include: [LONG], testTimeout: 600_000 },
  // Installing the package needs a registry and minutes.
  package: { include: ['test/package/install.ts'], hookTimeout: 900_000 },
};

export default defineConfig(({ mode }) => {
  if (!(mode in MODES)) throw new Error(`Unknown mode ${mode}: use one of ${Object.keys(MODES).join(', ')}`);
  return {
    resolve: {
      alias: [
        { find: /^manyarms$/, replacement: source('index') },
        { find: /^manyarms\/authoring$/, replacement: source('authoring') },
      ],
    },
    test: {
      globalSetup: 'test/support/setup.ts',
      // Vitest would leave a core free, which on two cores is half of them.
      maxWorkers: availableParallelism(),
      testTimeout: 120_000,
      hookTimeout: 120_000,
      ...MODES[mode],
    },
  };
});
