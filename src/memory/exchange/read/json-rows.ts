import { Assembler } from 'stream-json/core/assembler.js';
import { type JsoncToken, jsoncParser } from 'stream-json/core/jsonc/parser.js';
import type { Token } from 'stream-json/core/parser.js';
import { fieldNamed } from '../fields.js';
import type { FileEntry } from './entry.js';

/** How stream-json's functions say "no more input" and "no output". */
const NONE = Symbol.for('object-stream.none');
const NOT_MEMORIES = ['history', 'entities', 'relationships', 'prompts', 'templates', 'relations'];
/** Where mem0's libraries and its command line put the list. A memory's own field may have such a name too. */
const OTHER_LISTS = ['results', 'data'];
const DEPTH_CHANGES: Record<string, number> = { startObject: 1, startArray: 1, endObject: -1, endArray: -1 };
/** By the depth that the rows are at. */
const OPENINGS = ['', '[', '{"memories":['];

/** Assembles the rows in JSON: the items of a list or of an object's `memories`, and any other value at the top. */
export class JsonRows {
  /** Whether it has completed a row. */
  hasRead = false;
  /** The line on which the unfinished row starts. */
  private rowLine: number | undefined;
  private readonly tokenize = jsoncParser({
    jsonStreaming: true,
    streamValues: false,
    streamWhitespace: false,
    streamComments: false,
    packComments: false,
    maxDepth: 100,
  }) as (text: string | symbol) => { values: JsoncToken[] } | symbol;
  private assembler = new Assembler();
  private depth = 0;
  private rowDepth = 0;
  /** Of the object at the top. */
  private key = '';
  private hasContent = false;
  private isWrapper = false;
  private sections = new Set<string>();

  get isInRow(): boolean {
    return this.rowLine !== undefined;
  }

  get isAtTop(): boolean {
    return this.depth === 0;
  }

  /** Whether it is in what follows the `memories` list. */
  get isPastRows(): boolean {
    return this.isWrapper && this.rowDepth === 0;
  }

  /** A parser that has failed cannot go on. This is a new one, between two rows of the same list. */
  restarted(): JsonRows {
    const rows = new JsonRows();
    rows.read(OPENINGS[this.rowDepth] ?? '', 0);
    return rows;
  }

  /** What is complete after this text, or at the end if there is none. Throws at a syntax error. */
  read(text: string | undefined, line: number): FileEntry[] {
    const tokens = this.tokenize(text ?? NONE);
    return typeof tokens === 'symbol' ? [] : tokens.values.flatMap((token) => this.take(token as Token, line) ?? []);
  }

  private noteKey(key: string): void {
    this.key = key;
    this.hasContent ||= fieldNamed(key)?.field === 'content';
  }

  private get isListKey(): boolean {
    const key = this.key.toLowerCase();
    return key === 'memories' || (OTHER_LISTS.includes(key) && !this.hasContent && !this.isWrapper);
  }

  private take(token: Token, line: number): FileEntry | FileEntry[] | undefined {
    const before = this.depth;
    this.depth += DEPTH_CHANGES[token.name] ?? 0;
    if (before === 0) [this.key, this.hasContent, this.isWrapper, this.sections] = ['', false, false, new Set()];
    if (before === 1 && token.name === 'keyValue') this.noteKey(token.value);
    if (before === 1 && token.name === 'stringValue' && this.key === 'next') this.sections.add(this.key);
    if (before === 2 && token.name === 'startObject' && NOT_MEMORIES.includes(this.key)) this.sections.add(this.key);

    if (token.name === 'startArray' && (before === 0 || (before === 1 && this.isListKey))) {
      [this.rowDepth, this.isWrapper] = [this.depth, before === 1];
      [this.rowLine, this.assembler] = [undefined, new Assembler()];
    } else if (this.depth < this.rowDepth) this.rowDepth = 0;
    else if (!this.isPastRows) {
      const start = this.rowLine ?? line;
      this.rowLine = this.assembler.consume(token).done ? undefined : start;
      this.hasRead ||= this.assembler.done;
      if (this.assembler.done) return { line: start, value: this.assembler.current };
    } else if (this.depth === 0) {
      this.isWrapper = false;
      return [...this.sections].map((name) => ({
        note:
          name === 'next'
            ? 'The file is one page of a longer list. Import the other pages too.'
            : `Only memories are imported: the file's "${name}" list was left out.`,
      }));
    }
    return undefined;
  }
}
