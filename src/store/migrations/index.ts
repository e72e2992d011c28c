import codeIndex from './001-code-index.js';

/** In order: a migration's number is its position. A released one is never edited. */
export const MIGRATIONS: readonly string[] = [codeIndex];
