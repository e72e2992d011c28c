import type { Ref } from '../common/code.js';
import { clip, firstSentence } from '../common/text.js';
import { refOf } from '../drilldown/refs.js';
import { callersOf, importersOf, usersOf } from '../graph/neighbours.js';
import type { Project } from '../indexer/project.js';
import type { MemoryLink } from '../memory/anchors/links.js';
import type { Ranked } from '../search/code-ranking.js';
import { chooseSnippet, type SnippetRequest } from '../search/snippet.js';

const MAX_CALLERS = 10;
const MAX_IMPORTERS = 20;

export interface CodeHit extends Ref {
  score: number;
  language: string;
  signature: string;
  /** The doc comment's first sentence. */
  summary?: string;
  snippet: string;
  snippetStartLine: number;
  snippetEndLine: number;
  /** The line of the snippet that matches best. */
  matchLine: number;
  callers: Ref[];
  callerCount: number;
  /** What uses it without calling it, as a property, a handler, a type or a constant is used. */
  users: Ref[];
  userCount: number;
  importedBy: string[];
  importerCount: number;
  memories: MemoryLink[];
  /** The root of the project that it is in. */
  project: string;
  fallback?: true;
  recent?: true;
  explain?: Record<string, number>;
  analysis?: string;
}

/** A ranked chunk with what is needed to show it. */
export interface Found extends Ranked {
  project: Project;
  lines: readonly string[];
  termWeights: ReadonlyMap<string, number>;
  isFallback?: true;
  isRecent?: true;
}

export function hitOf(found: Found, request: Omit<SnippetRequest, 'termWeights'>): CodeHit {
  const { project, chunk, lines, termWeights } = found;
  const { start, end, focus } = chooseSnippet(chunk, lines, { ...request, termWeights });
  const { signature, doc, parent } = chunk.definition;
  return {
    ...refOf(project.root, chunk),
    score: Math.floor(found.score * 1000) / 1000,
    language: chunk.file.language,
    signature,
    summary: (parent >= 0 && clip(firstSentence(doc), 160)) || undefined,
    snippet: lines.slice(start - 1, end).join('\n'),
    snippetStartLine: start,
    snippetEndLine: end,
    matchLine: focus,
    callers: [],
    callerCount: 0,
    users: [],
    userCount: 0,
    importedBy: [],
    importerCount: 0,
    memories: [],
    project: project.root,
    fallback: found.isFallback,
    recent: found.isRecent,
  };
}

export function tracebacksOf({
  project,
  chunk,
}: Found): Pick<CodeHit, 'callers' | 'callerCount' | 'users' | 'userCount' | 'importedBy' | 'importerCount'> {
  const callers = callersOf(project.graph, chunk);
  const users = usersOf(project.graph, chunk);
  const importers = importersOf(project.graph, chunk.file.path);
  return {
    callers: callers.slice(0, MAX_CALLERS).map((caller) => refOf(project.root, caller)),
    callerCount: callers.length,
    users: users.slice(0, MAX_CALLERS).map((user) => refOf(project.root, user)),
    userCount: users.length,
    importedBy: importers.slice(0, MAX_IMPORTERS),
    importerCount: importers.length,
  };
}
