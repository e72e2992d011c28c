import codeIndex from './001-code-index.js';
import memories from './002-memories.js';
import knowledge from './003-knowledge.js';

/** In order: a migration's number is its position. A released one is never edited. */
export const MIGRATIONS: readonly string[] = [codeIndex, memories, knowledge];
