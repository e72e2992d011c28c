import { guide } from './guide.js';
import { memoryCapture } from './memory-capture.js';
import { memoryConsolidate } from './memory-consolidate.js';
import { memoryDelete } from './memory-delete.js';
import { memoryDeleteAll } from './memory-delete-all.js';
import { memoryEnrich } from './memory-enrich.js';
import { memoryEntities } from './memory-entities.js';
import { memoryExtract } from './memory-extract.js';
import { memoryGdprExport } from './memory-gdpr-export.js';
import { memoryGet } from './memory-get.js';
import { memoryGetSummary } from './memory-get-summary.js';
import { memoryGraph } from './memory-graph.js';
import { memoryHistory } from './memory-history.js';
import { memoryInit } from './memory-init.js';
import { memoryNamespaces } from './memory-namespaces.js';
import { listPrompts, memoryPrompts, PROMPT_SHORTCUTS } from './memory-prompts.js';
import { memoryRecall } from './memory-recall.js';
import { memoryRelationships } from './memory-relationships.js';
import { memoryRestore } from './memory-restore.js';
import { memoryTemplates } from './memory-templates.js';
import { memoryUpdate } from './memory-update.js';
import { readResource } from './read-resource.js';
import { subcogSync } from './subcog-sync.js';
import type { Tool } from './tool.js';

/** The tools that keep memories, in the order in which they are listed. */
export const MEMORY_TOOLS: readonly Tool[] = [
  memoryInit,
  memoryCapture,
  memoryRecall,
  memoryGet,
  memoryUpdate,
  memoryDelete,
  memoryDeleteAll,
  memoryRestore,
  memoryHistory,
  memoryNamespaces,
  memoryGdprExport,
  memoryEntities,
  memoryRelationships,
  memoryGraph,
  memoryPrompts,
  ...PROMPT_SHORTCUTS,
  memoryTemplates,
  memoryConsolidate,
  memoryGetSummary,
  memoryEnrich,
  memoryExtract,
  guide,
  subcogSync,
  readResource,
  listPrompts,
];
