import { afterAll, vi } from 'vitest';
import { tuneEngine } from '../../src/daemon/engine-tuning.js';

// Tests that open a store or a parser in their own process run them as the daemon does.
tuneEngine();

// Test files share their process.
afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
