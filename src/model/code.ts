// The words that the parser, the graph, search and the tools share when they speak of code.

export const DEFINITION_KINDS = [
  'function',
  'method',
  'class',
  'interface',
  'type',
  'enum',
  'variable',
  'constant',
  'constructor',
  'field',
  'entry',
  'module',
  'section',
] as const;
export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

export interface Definition {
  name: string;
  /** Containers and name joined by dots, without the file: `Flask.run`, also for a Go method or a Rust impl. */
  qualifiedName: string;
  kind: DefinitionKind;
  /** Unique in its file and unchanged by edits to the body. See `assignKeys`. */
  key: string;
  /** Position, in the file's list, of the definition whose span encloses this one; -1 for the file's own module. */
  parent: number;
  /** The whole definition, with decorators and attributes but without a comment above it. 1-based, inclusive. */
  startLine: number;
  endLine: number;
  nameLine: number;
  /** First line of the doc comment above the definition, or `startLine` when there is none. */
  docLine: number;
  /** The header on one line, without decorators or body. At most 300 characters. */
  signature: string;
  /** Doc comment or docstring without its markers. At most 1,000 characters. */
  doc: string;
}

export const isField = ({ kind }: Pick<Definition, 'kind'>): boolean => kind === 'field';

export type EdgeKind = 'call' | 'reference' | 'import' | 'extends' | 'implements';

/** What a reference does to a field, a property or a variable. One that does both, as `+=` does, is a write. */
export type Access = 'read' | 'write';

export const CONFIDENCES = ['exact', 'likely', 'guess'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** An edge leaving a file. Its target is named by key, so edits elsewhere in the target's file leave it valid. */
export interface FileEdge {
  kind: EdgeKind;
  /** Position of the enclosing definition in this file. */
  from: number;
  toPath: string;
  toKey: string;
  /** Line and text of the name token. */
  line: number;
  name: string;
  confidence: Confidence;
  access?: Access;
}

/** A call that is neither bound with confidence nor known to leave the project. */
export interface UnresolvedCall {
  from: number;
  line: number;
  name: string;
}

/** How replies point at a definition. */
export interface Ref {
  drilldownID?: string;
  name: string;
  qualifiedName: string;
  kind: DefinitionKind;
  path: string;
  startLine: number;
  endLine: number;
}

/** How replies show an edge. */
export interface RefEdge {
  kind: EdgeKind;
  from: Ref;
  to: Ref;
  /** Line and text of the name token, in the file of `from`. */
  line: number;
  name: string;
  confidence: Confidence;
  access?: Access;
  /** How many steps from where the trace began, counting from 1. */
  depth: number;
}

export interface Candidates {
  candidates: (Ref & { signature: string })[];
  candidateCount: number;
}

/** Counted from 1, with both ends. */
export type LineRange = Pick<Definition, 'startLine' | 'endLine'>;
