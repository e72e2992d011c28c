import type { embeddingStart } from '../../tools/admin/embedding.js';
import type { status } from '../../tools/admin/status.js';
import type { codeMap } from '../../tools/code/code-map.js';
import type { drillDown } from '../../tools/code/drill-down.js';
import type { findCodePointers } from '../../tools/code/find-code-pointers.js';
import type { Opened } from '../../tools/code/open-reference.js';
import type { traceCode } from '../../tools/code/trace-code.js';
import type { unanchored } from '../../tools/internal/unanchored.js';
import type { watch } from '../../tools/internal/watch.js';
import type { memoryEntities } from '../../tools/knowledge/memory-entities.js';
import type { memoryGraph } from '../../tools/knowledge/memory-graph.js';
import type { memoryRelationships } from '../../tools/knowledge/memory-relationships.js';
import type { findMemory } from '../../tools/memory/find-memory.js';
import type { memoryCapture } from '../../tools/memory/memory-capture.js';
import type { memoryDelete } from '../../tools/memory/memory-delete.js';
import type { memoryGet } from '../../tools/memory/memory-get.js';
import type { memoryHistory } from '../../tools/memory/memory-history.js';
import type { memoryRecall } from '../../tools/memory/memory-recall.js';
import type { memoryRestore } from '../../tools/memory/memory-restore.js';
import type { memoryUpdate } from '../../tools/memory/memory-update.js';

/** The page is checked against the tools' own types, and loads none of their code. */
interface Tools {
  watch: typeof watch;
  status: typeof status;
  code_map: typeof codeMap;
  find_code_pointers: typeof findCodePointers;
  find_memory: typeof findMemory;
  /** The page opens one thing at a time. */
  drill_down: { example: (typeof drillDown)['example']; run(): Opened };
  trace_code: typeof traceCode;
  memory_recall: typeof memoryRecall;
  memory_get: typeof memoryGet;
  memory_history: typeof memoryHistory;
  memory_capture: typeof memoryCapture;
  memory_update: typeof memoryUpdate;
  memory_delete: typeof memoryDelete;
  memory_restore: typeof memoryRestore;
  memory_entities: typeof memoryEntities;
  unanchored_names: typeof unanchored;
  memory_relationships: typeof memoryRelationships;
  memory_graph: typeof memoryGraph;
  embedding_start: typeof embeddingStart;
  embedding_stop: typeof embeddingStart;
}

export type ToolName = keyof Tools;
export type ArgumentsOf<Name extends ToolName> = Tools[Name]['example'];
export type ResultOf<Name extends ToolName> = Awaited<ReturnType<Tools[Name]['run']>>;

/** All that the dashboard may call. */
export const DASHBOARD_TOOLS: readonly string[] = [
  'watch',
  'status',
  'code_map',
  'find_code_pointers',
  'find_memory',
  'drill_down',
  'trace_code',
  'memory_recall',
  'memory_get',
  'memory_history',
  'memory_capture',
  'memory_update',
  'memory_delete',
  'memory_restore',
  'memory_entities',
  'unanchored_names',
  'memory_relationships',
  'memory_graph',
  'embedding_start',
  'embedding_stop',
] satisfies ToolName[];
