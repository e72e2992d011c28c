import type { Point, Range, Tree } from 'web-tree-sitter';
import { FoveaError } from '../../common/errors.js';
import { type Mark, Marks } from './marks.js';
import type { Runtime } from './runtime.js';
import type { Span } from './source.js';
import { Node } from './syntax.js';

/** How many macros deep code is still read. Each level costs one more parse of what is inside. */
const EMBEDDING_DEPTH = 3;
const MAX_PIECES = 500;
/** Positions are only ever read as offsets. */
const NO_POINT: Point = { row: 0, column: 0 };

function rangeOf({ start, end }: Span): Range {
  return { startIndex: start, endIndex: end, startPosition: NO_POINT, endPosition: NO_POINT };
}

/** Where new top-level declarations seem to begin inside broken ones: at the margin, after an empty line. */
function restartsIn(root: Node, code: string): number[] {
  const broken = root.isError ? [root] : root.children.filter((child) => child.hasError);
  return broken.flatMap(({ startIndex, endIndex }) =>
    [...code.slice(startIndex, endIndex + 1).matchAll(/\n\n(?=[\w@#/])/g)]
      .map(({ index }) => startIndex + index + 2)
      // Not within a comment or a string.
      .filter((offset) => root.descendantForIndex(offset, offset + 1)?.startIndex === offset),
  );
}

/** The trees of one file, parsed and queried within one time limit. */
export class Reading {
  readonly marks: Marks;
  private readonly trees: Tree[] = [];
  private readonly deadline: number;

  constructor(
    private readonly runtime: Runtime,
    private readonly path: string,
    private readonly timeoutMs: number,
  ) {
    this.marks = new Marks(runtime.fieldIds, runtime.query);
    this.deadline = performance.now() + timeoutMs;
  }

  /**
   * Marks a file's code and returns whether it has syntax errors. An error can swallow all that follows it, so with
   * `mayRestart` a broken file is parsed again in pieces.
   */
  read(code: string, mayRestart: boolean): boolean {
    const root = this.parse(code);
    const restarts = mayRestart && root.hasError ? restartsIn(root, code).slice(0, MAX_PIECES) : [];
    if (restarts.length === 0) this.mark(root);
    else
      for (const [at, start] of [0, ...restarts].entries())
        this.mark(this.parse(code, [{ start, end: restarts[at] ?? code.length }]));
    this.readEmbedded(code);
    return root.hasError;
  }

  close(): void {
    for (const tree of this.trees) tree.delete();
  }

  private readonly isOverdue = (): boolean => performance.now() > this.deadline;

  private timeout(): FoveaError {
    return new FoveaError('timeout', `Parsing ${this.path} took longer than ${this.timeoutMs} ms.`);
  }

  private parse(code: string, spans?: Span[]): Node {
    const { parser } = this.runtime;
    const tree = parser.parse(code, null, { includedRanges: spans?.map(rangeOf), progressCallback: this.isOverdue });
    if (!tree) {
      // Otherwise the next file would resume this one's parse.
      parser.reset();
      throw this.timeout();
    }
    this.trees.push(tree);
    return Node.rootOf(tree, code);
  }

  private mark(root: Node): void {
    const matches = root.matchesOf(this.runtime.query, this.isOverdue);
    if (this.isOverdue()) throw this.timeout();
    this.marks.add(matches);
  }

  /** Reads the tokens that macros hold as code: all of one depth at once, each as a statement of its own. */
  private readEmbedded(text: string): void {
    const done = new Set<Mark>();
    for (let depth = 0; depth < EMBEDDING_DEPTH; depth++) {
      const spans: Mark[] = [];
      let code = '';
      for (const mark of this.marks.all('embedded')) {
        if (done.has(mark)) continue;
        done.add(mark);
        if (mark.start <= code.length) continue;
        code += `${text.slice(code.length, mark.start - 1)};${text.slice(mark.start, mark.end)}`;
        spans.push(mark);
      }
      if (spans.length === 0) return;
      this.marks.forgetWithin(spans);
      const withSemicolons = spans.map(({ start, end }) => ({
        start: start - 1,
        end: end === code.length ? end + 1 : end,
      }));
      this.mark(this.parse(`${code};`, withSemicolons));
      this.marks.adoptLiterals(spans);
    }
  }
}
