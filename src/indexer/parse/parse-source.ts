import type { Range, Tree } from 'web-tree-sitter';
import { FoveaError } from '../../common/errors.js';
import { declare } from './declare.js';
import { listDefinitions } from './definitions.js';
import { grammarFor, grammarNamed } from './languages.js';
import { type Mark, Marks } from './marks.js';
import type { ParsedFile } from './parsed-file.js';
import { type Runtime, runtimeFor } from './runtime.js';
import { scriptsOf } from './script-blocks.js';
import { extractLinks } from './sites.js';
import { blanked, masked, Source } from './source.js';

const DEFAULT_TIMEOUT_MS = 10_000;
/** How many macros deep code is still read. Each level costs one more parse of what is inside. */
const EMBEDDING_DEPTH = 3;

/** The trees of one file, parsed and queried within one time limit. */
class Reading {
  readonly marks: Marks;
  private readonly trees: Tree[] = [];
  private readonly deadline: number;

  constructor(
    private readonly runtime: Runtime,
    private readonly path: string,
    private readonly timeoutMs: number,
  ) {
    this.marks = new Marks(runtime.fieldIds);
    this.deadline = performance.now() + timeoutMs;
  }

  read(code: string, includedRanges?: Range[]): Tree {
    const { parser, query } = this.runtime;
    const progressCallback = (): boolean => performance.now() > this.deadline;
    const tree = parser.parse(code, null, { includedRanges, progressCallback });
    if (tree) this.trees.push(tree);
    // Otherwise the next file would resume this one's parse.
    else parser.reset();
    const matches = tree?.rootNode && query.matches(tree.rootNode, { progressCallback, matchLimit: 4096 });
    if (!tree || !matches || progressCallback()) {
      throw new FoveaError('timeout', `Parsing ${this.path} took longer than ${this.timeoutMs} ms.`);
    }
    this.marks.add(matches, query.patternCount());
    return tree;
  }

  /** Reads the tokens that macros hold as code: all of one depth at once, each as a statement of its own. */
  readEmbedded(text: string): void {
    const done = new Set<Mark>();
    for (let depth = 0; depth < EMBEDDING_DEPTH; depth++) {
      const ranges: Range[] = [];
      let code = '';
      for (const mark of this.marks.all('embedded')) {
        if (done.has(mark)) continue;
        done.add(mark);
        if (mark.start <= code.length) continue;
        const { startPosition, endPosition } = mark.node;
        code += `${text.slice(code.length, mark.start - 1)};${text.slice(mark.start, mark.end)}`;
        ranges.push({ startIndex: mark.start - 1, endIndex: mark.end, startPosition, endPosition });
      }
      const last = ranges.at(-1);
      if (!last) return;
      this.marks.forgetWithin(ranges.map(({ startIndex, endIndex }) => ({ start: startIndex + 1, end: endIndex })));
      last.endIndex++;
      this.read(`${code};`, ranges);
    }
  }

  close(): void {
    for (const tree of this.trees) tree.delete();
  }
}

/** The definitions and links of one file, or undefined when no grammar fits it. Lines must end in `\n`. */
export async function parseSource(
  path: string,
  text: string,
  { timeoutMs = DEFAULT_TIMEOUT_MS }: { timeoutMs?: number } = {},
): Promise<ParsedFile | undefined> {
  const grammar = grammarFor(path, text);
  if (!grammar) return undefined;
  const scripts = grammar.scriptBlocks ? scriptsOf(text) : undefined;
  let code = scripts?.code ?? text;
  for (const pattern of grammar.blank ?? []) {
    const keptOrBlanked = new RegExp(`(${grammar.keep ?? '(?!)'})|${pattern}`, 'gm');
    code = code.replace(keptOrBlanked, (match, kept?: string) => kept ?? blanked(match));
  }

  const runtime = await runtimeFor((scripts?.usesJsx && grammarNamed('tsx')) || grammar);
  const reading = new Reading(runtime, path, timeoutMs);
  try {
    const hasErrors = reading.read(masked(code, grammar.masks)).rootNode.hasError;
    reading.readEmbedded(code);
    const file = declare({ grammar, source: new Source(code), marks: reading.marks });
    const definitions = listDefinitions(file, path, text);
    return { definitions, links: extractLinks(file, definitions), hasErrors };
  } finally {
    reading.close();
  }
}
