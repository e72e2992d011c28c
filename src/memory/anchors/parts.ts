// Divides a file or a class into the parts that a memory about it can speak of: its functions and its statements.

import { createHash } from 'node:crypto';
import { isCallable, placesIn } from '../../code/graph/places.js';
import { pacer } from '../../common/async.js';
import type { Place } from '../../indexer/index/code-index.js';
import type { CodePrint } from '../../model/anchor.js';
import { termsOf } from '../../retrieval/tokens.js';
import { syntaxOf } from './syntax.js';
import { type CodeToken, tokensOf } from './tokens.js';
import type { Worktree } from './worktree.js';

export interface Part {
  hash: string;
  terms: ReadonlySet<string>;
  /** The innermost definition that it is, or is in, below the anchored one. */
  owner?: Place;
}

export interface Parts {
  functions: Part[];
  /** Those inside functions too. */
  statements: Part[];
}

const PACE_TOKENS = 2000;
const LAYOUT = new Set('()[]{},;');

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 8);
}

/** A list's items count as statements, so that one more item changes none of the others. */
class StatementSplitter {
  readonly statements: { words: string[]; line: number }[] = [];
  private readonly brackets: string[] = [];
  private indent = 0;
  private isOpen = false;

  add({ text, kind, indent }: CodeToken, line: number): void {
    const isLayout = kind === 'sign' && LAYOUT.has(text);
    if (indent !== undefined && !isLayout && !this.isWrapped(indent)) {
      [this.isOpen, this.indent] = [false, indent];
      if (this.brackets.at(-1) !== '{') this.brackets.length = this.brackets.lastIndexOf('{') + 1;
    }
    if (isLayout) return void this.punctuate(text);
    if (!this.isOpen) this.statements.push({ words: [], line });
    this.isOpen = true;
    this.statements.at(-1)?.words.push(text);
  }

  private isWrapped(indent: number): boolean {
    return (this.brackets.at(-1) ?? '{') !== '{' && indent > this.indent;
  }

  private punctuate(sign: string): void {
    if ('{};'.includes(sign) || (sign === ',' && (this.brackets.at(-1) ?? '(') !== '(')) this.isOpen = false;
    if ('([{'.includes(sign)) this.brackets.push(sign);
    else if (')]}'.includes(sign)) this.brackets.pop();
  }
}

/** Without comments and layout. Lines are counted from 0. */
export async function statementsIn(code: string, language: string): Promise<(Part & { line: number })[]> {
  const splitter = new StatementSplitter();
  const pace = pacer();
  let [count, line] = [0, 0];
  for (const token of tokensOf(code, syntaxOf(language))) {
    line = token.line ?? line;
    splitter.add(token, line);
    if (++count % PACE_TOKENS === 0) await pace();
  }
  return splitter.statements.map(({ words, line }) => {
    const text = words.join(' ');
    return { hash: shortHash(text), terms: new Set(termsOf(text)), line };
  });
}

/** A print stands for one version of one place, so memories about the same place share the work. */
const known = new WeakMap<CodePrint, WeakRef<Parts>>();

/** Throws while the file is changing. */
export async function partsOf(worktree: Worktree, place: Place): Promise<Parts> {
  const print = await worktree.fingerprintOf(place);
  const parts = known.get(print)?.deref() ?? (await divide(worktree, place));
  known.set(print, new WeakRef(parts));
  return parts;
}

async function divide(worktree: Worktree, place: Place): Promise<Parts> {
  const { startLine, endLine, position } = place.definition;
  const owners: Place[] = [];
  const functions: Part[] = [];
  for (const owner of placesIn(worktree.project.index, place.file)) {
    const { definition } = owner;
    const around = owners[definition.startLine - startLine];
    if (definition.position <= position || definition.startLine < startLine || definition.endLine > endLine) continue;
    if (around && isCallable(around)) continue;
    for (let line = definition.startLine; line <= definition.endLine; line++) owners[line - startLine] = owner;
    if (!isCallable(owner)) continue;
    const { hash } = await worktree.fingerprintOf(owner);
    functions.push({ hash, owner, terms: new Set(termsOf(worktree.sourceOf(owner))) });
  }
  // From the masked text, since a short statement could be guessed from its hash.
  const statements = await statementsIn(worktree.sourceOf(place), place.file.language);
  return { functions, statements: statements.map((statement) => ({ ...statement, owner: owners[statement.line] })) };
}
