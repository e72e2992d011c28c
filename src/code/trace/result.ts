import type { Candidates, Ref, RefEdge } from '../../model/code.js';
import type { MemoryLink } from '../../model/memory.js';
import type { ChangeKind } from '../graph/differences.js';
import type { WalkLimits } from '../graph/walk.js';
import { type Mentions, NO_MENTIONS } from '../mentions/mentions.js';
import type { TestCommand } from './test-commands.js';

export const DIRECTIONS = [
  'callers',
  'callees',
  'references',
  'impact',
  'path',
  'importers',
  'imports',
  'implementations',
] as const;
export type TraceDirection = (typeof DIRECTIONS)[number];

export interface TraceRequest extends WalkLimits {
  direction: TraceDirection;
  limit: number;
  offset: number;
}

export interface TraceEdge extends RefEdge {
  /** The end that this edge adds to the trace. The other end was reached before. */
  reaches: 'from' | 'to';
  /** The whole call, or the line of another use, for direct callers and references and along a path. */
  text?: string;
}

export interface Trace extends Candidates, Mentions {
  root: string;
  direction: TraceDirection;
  /** Null for an ambiguous name, and for the impact of changes. */
  target: Ref | null;
  /** Where a path leads. */
  to?: Ref;
  /** With `since`: what changed. */
  changed?: (Ref & { change: ChangeKind })[];
  changedCount?: number;
  edges: TraceEdge[];
  total: number;
  nextOffset: number | null;
  /** Edges passed over: below `minConfidence`, or in tests that were not wanted. */
  hidden: { weaker: number; tests: number };
  /** With `callers`: how often it is used without a call, as a property or a handler is. */
  otherUses: number;
  /** Whether a greater depth would find more. */
  goesDeeper: boolean;
  unresolved: { path: string; line: number; text: string }[];
  unresolvedCount: number;
  /** The methods that the target implements or overrides, whose calls may arrive at it. */
  overrides: (Ref & { calls: number })[];
  /** The argument that has `candidates`. */
  ambiguous?: 'symbol' | 'to';
  /** The test code reached on any page, nearest first. */
  tests: Ref[];
  testCount: number;
  /** Every file that holds any of it and then, with `impact`, the `possibleTestFiles`. */
  testFiles: string[];
  /** Those that may run the code although the trace did not reach them, the likeliest first. */
  possibleTestFiles: string[];
  /** With `impact`: what runs the nearest of those files under the project's own runners. */
  testCommands: TestCommand[];
  memories: MemoryLink[];
  /** The index is behind the disk, so edges may be missing. */
  partial: boolean;
  notes: string[];
}

export function emptyTrace(root: string, direction: TraceDirection): Trace {
  return {
    root,
    direction,
    target: null,
    edges: [],
    total: 0,
    nextOffset: null,
    hidden: { weaker: 0, tests: 0 },
    otherUses: 0,
    goesDeeper: false,
    unresolved: [],
    unresolvedCount: 0,
    ...NO_MENTIONS,
    overrides: [],
    candidates: [],
    candidateCount: 0,
    tests: [],
    testCount: 0,
    testFiles: [],
    possibleTestFiles: [],
    testCommands: [],
    memories: [],
    partial: false,
    notes: [],
  };
}
