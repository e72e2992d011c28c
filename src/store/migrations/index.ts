import codeIndex from './001-code-index.js';
import memories from './002-memories.js';
import knowledge from './003-knowledge.js';
import extraction from './004-extraction.js';
import teams from './005-teams.js';
import erasure from './006-erasure.js';
import maskedSource from './007-masked-source.js';
import reusedRecords from './008-reused-records.js';
import graphViews from './009-graph-views.js';

/**
 * In order: a migration's number is its position. A released one is never edited. Row security binds the tables' owner
 * too, so one that rewrites rows must lift it with `no force row level security` and force it again.
 */
export const MIGRATIONS: readonly string[] = [
  codeIndex,
  memories,
  knowledge,
  extraction,
  teams,
  erasure,
  maskedSource,
  reusedRecords,
  graphViews,
];
