import { defineConfig } from 'vitest/config';

/** These kill processes, damage files, edit at random or upgrade old homes. `npm run test:stress` runs them. */
const STRESS = [
  'test/**/{faults,recovery,random-edits,incremental,supervision,download,reuse,life-cycle}.test.ts',
  'test/upgrade/*.test.ts',
  // These start many processes.
  'test/**/{commands,end-to-end,vectors}.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'stress' ? STRESS : ['test/**/*.test.ts'],
    // The hosts' tests have a command of their own, which isolates them.
    exclude: ['test/fixtures/**', 'test/hosts/**', ...(mode === 'everyday' ? STRESS : [])],
    // Many tests start a real daemon, database and model. These limits only catch hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    // Loading the source and warming up its WebAssembly again for every file would take a fifth longer.
    isolate: false,
    globalSetup: ['test/support/model.ts'],
    setupFiles: ['test/support/each-file.ts'],
  },
}));
