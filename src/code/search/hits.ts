import { clip, firstSentence } from '../../common/text.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import type { Ref } from '../../model/code.js';
import type { Reason } from '../../model/history.js';
import type { MemoryLink } from '../../model/memory.js';
import { callersOf, implementersOf, importersOf, indirectCallersOf, usersOf } from '../graph/neighbours.js';
import { refOf } from '../lookup/refs.js';
import { linesWithLiterals } from './literals.js';
import type { Ranked } from './ranking.js';
import { chooseSnippet, type SnippetRequest } from './snippet.js';

const MAX_CALLERS = 10;
const MAX_IMPORTERS = 20;

/** The first few of each kind, and how many there are. */
export interface Tracebacks {
  callers: Ref[];
  callerCount: number;
  /** The callers of a method that it implements or overrides. */
  indirectCallers: Ref[];
  indirectCallerCount: number;
  /** What uses it without calling it, as a property, a handler, a type or a constant is used. */
  users: Ref[];
  userCount: number;
  /** Subtypes, or overriding methods. */
  implementers: Ref[];
  implementerCount: number;
  importedBy: string[];
  importerCount: number;
}

const NO_TRACEBACKS: Tracebacks = {
  callers: [],
  callerCount: 0,
  indirectCallers: [],
  indirectCallerCount: 0,
  users: [],
  userCount: 0,
  implementers: [],
  implementerCount: 0,
  importedBy: [],
  importerCount: 0,
};

export interface CodeHit extends Ref, Tracebacks {
  score: number;
  /** For a pasted report: what in it leads here. */
  reason?: string;
  language: string;
  signature: string;
  /** The doc comment's first sentence. */
  summary?: string;
  snippet: string;
  snippetStartLine: number;
  snippetEndLine: number;
  /** The line of the snippet that matches best. */
  matchLine: number;
  /** For a query with quoted text: every line of the definition that holds it. */
  literalLines?: number[];
  memories: MemoryLink[];
  /** The commit or decision about it that fits the query best. */
  why?: Reason;
  /** The root of the project that it is in. */
  project: string;
  fallback?: true;
  recent?: true;
  explain?: Record<string, number>;
  analysis?: string;
}

/** A ranked chunk with what is needed to show it. */
export interface FoundChunk extends Ranked {
  project: Project;
  lines: readonly string[];
  termWeights: ReadonlyMap<string, number>;
  isFallback?: true;
  isRecent?: true;
}

export function hitOf(found: FoundChunk, request: Omit<SnippetRequest, 'termWeights' | 'line'>): CodeHit {
  const { project, chunk, lines, termWeights } = found;
  const { start, end, focus } = chooseSnippet(project.index, chunk, lines, {
    ...request,
    termWeights,
    line: found.line,
  });
  const { signature, doc, parent } = chunk.definition;
  return {
    ...refOf(project.root, chunk),
    score: Math.floor(found.score * 1000) / 1000,
    reason: found.reason?.(),
    language: chunk.file.language,
    signature,
    summary: (parent >= 0 && clip(firstSentence(doc), 160)) || undefined,
    snippet: lines.slice(start - 1, end).join('\n'),
    snippetStartLine: start,
    snippetEndLine: end,
    matchLine: focus,
    literalLines:
      request.literals.length > 0 ? linesWithLiterals(project.index, chunk, lines, request.literals) : undefined,
    ...NO_TRACEBACKS,
    memories: [],
    project: project.root,
    fallback: found.isFallback,
    recent: found.isRecent,
  };
}

export function tracebacksOf({ project: { root, index }, chunk }: FoundChunk): Tracebacks {
  const firstOf = (places: readonly Place[]): Ref[] => places.slice(0, MAX_CALLERS).map((place) => refOf(root, place));
  const callers = callersOf(index, chunk);
  const indirect = indirectCallersOf(index, chunk);
  const users = usersOf(index, chunk);
  const implementers = implementersOf(index, chunk);
  const importers = importersOf(index, chunk.file.path);
  return {
    callers: firstOf(callers),
    callerCount: callers.length,
    indirectCallers: firstOf(indirect),
    indirectCallerCount: indirect.length,
    users: firstOf(users),
    userCount: users.length,
    implementers: firstOf(implementers),
    implementerCount: implementers.length,
    importedBy: importers.slice(0, MAX_IMPORTERS),
    importerCount: importers.length,
  };
}

export function dropIds(hit: CodeHit): void {
  const { callers, indirectCallers, users, implementers, memories } = hit;
  for (const shown of [hit, ...callers, ...indirectCallers, ...users, ...implementers, ...memories])
    shown.drilldownID = undefined;
  if (hit.why) hit.why.drilldownID = undefined;
}
