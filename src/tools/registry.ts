import { embeddingStart, embeddingStatus, embeddingStop } from './admin/embedding.js';
import { indexProject, openProject, reindex } from './admin/indexing.js';
import { status } from './admin/status.js';
import { codeMap } from './code/code-map.js';
import { drillDown } from './code/drill-down.js';
import { findCodePointers } from './code/find-code-pointers.js';
import { traceCode } from './code/trace-code.js';
import type { Tool } from './framework/tool.js';
import { copyTo } from './internal/copy-to.js';
import { exportIds, exportPage, importBatch } from './internal/exchange.js';
import { graphPage } from './internal/graph-page.js';
import { graphRows } from './internal/graph-rows.js';
import { hook } from './internal/hook.js';
import { ingest } from './internal/ingest.js';
import { probe } from './internal/probe.js';
import { projectsLink, projectsList, projectsMove, projectsPrune, projectsSplit } from './internal/projects.js';
import { unanchored } from './internal/unanchored.js';
import { watch } from './internal/watch.js';
import { why } from './internal/why.js';
import { findMemory } from './memory/find-memory.js';
import { MEMORY_TOOLS } from './memory-registry.js';

/** Every tool, in the order in which `tools/list` shows them. */
export const TOOLS: readonly Tool[] = [
  findCodePointers,
  findMemory,
  drillDown,
  traceCode,
  codeMap,
  ...MEMORY_TOOLS,
  status,
  reindex,
  embeddingStatus,
  embeddingStart,
  embeddingStop,
  importBatch,
  ingest,
  exportIds,
  exportPage,
  indexProject,
  openProject,
  graphPage,
  graphRows,
  why,
  watch,
  unanchored,
  probe,
  hook,
  projectsList,
  projectsPrune,
  projectsLink,
  projectsSplit,
  projectsMove,
  copyTo,
];
