import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    // Many tests start a real daemon, database and model. These limits only catch hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    // Loading the source and warming up its WebAssembly again for every file would take a fifth longer.
    isolate: false,
    globalSetup: ['test/support/model.ts'],
    setupFiles: ['test/support/each-file.ts'],
  },
});
