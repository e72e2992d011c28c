import type { Query } from 'web-tree-sitter';
import { lastStartingBy, type Span } from './source.js';
import type { Capture, Node } from './syntax.js';
import { PARTS, type Part, ROLES, type Role, TERM_ROLES } from './vocabulary.js';

const NO_SETTINGS = {};
const NO_NODES: Node[] = [];

/** A node in one role, with all that the patterns which gave it that role say about it. */
export class Mark {
  readonly start: number;
  /** What the patterns set with `#set!`. */
  settings: Record<string, string | null> = NO_SETTINGS;
  /** Each known part, followed by its nodes. There are many marks, and a flat list is cheaper than a map. */
  private known: (Part | Node[])[] | undefined;
  private knownEnd = -1;

  constructor(
    readonly role: Role,
    /** What follows the dot in `@definition.class`. */
    public variant: string,
    readonly node: Node,
    private readonly marks: Marks,
  ) {
    this.start = node.startIndex;
  }

  get end(): number {
    if (this.knownEnd < 0) this.knownEnd = this.node.endIndex;
    return this.knownEnd;
  }

  is(setting: string): boolean {
    return this.settings !== NO_SETTINGS && setting in this.settings;
  }

  add(part: Part, node: Node): void {
    const nodes = this.recall(part);
    if (!nodes) this.remember(part, [node]);
    else if (!nodes.some((known) => known.id === node.id)) nodes.push(node);
    // A grammar may put a body beside its declaration, as with a getter below its property.
    if (part === 'body' && this.role === 'definition') this.knownEnd = Math.max(this.end, node.endIndex);
  }

  replace(part: Part, node: Node | undefined): void {
    this.known = [part, node ? [node] : NO_NODES, ...(this.known ?? [])];
  }

  /** The nodes captured as a part or, failing that, the one in a field that the manifest names for it. */
  parts(part: Part): Node[] {
    const nodes = this.recall(part);
    if (nodes) return nodes;
    const fieldIds = this.marks.fieldIds.get(part);
    if (!fieldIds) return NO_NODES;
    for (const id of fieldIds) {
      const child = this.node.childForFieldId(id);
      if (child) return this.remember(part, [child]);
    }
    return this.remember(part, NO_NODES);
  }

  part(part: Part): Node | undefined {
    return this.parts(part)[0];
  }

  /** The captured parts or, when there are none, all the node's named children. */
  partsOrChildren(part: Part): Node[] {
    const parts = this.parts(part);
    return parts.length > 0 ? parts : this.marks.childrenOf(this.node);
  }

  /** The arguments of a call or a generic type: the children of `@arguments`, then each `@argument`. */
  arguments(): Node[] {
    const list = this.part('arguments');
    return list ? this.marks.childrenOf(list).concat(this.parts('argument')) : this.parts('argument');
  }

  private recall(part: Part): Node[] | undefined {
    const { known } = this;
    for (let at = 0; known && at < known.length; at += 2) if (known[at] === part) return known[at + 1] as Node[];
    return undefined;
  }

  private remember(part: Part, nodes: Node[]): Node[] {
    if (this.known) this.known.push(part, nodes);
    else this.known = [part, nodes];
    return nodes;
  }
}

type Table = Map<number, Mark>;
type Meaning = { role: Role; variant: string; table: Table } | { role?: undefined; part: Part | undefined };

/** A file's marks, by role and node. */
export class Marks {
  /** The marks of all term roles. */
  readonly terms: Table = new Map();
  private readonly tables = new Map<Role, Table>(TERM_ROLES.map((role) => [role, this.terms]));
  /** By capture index. */
  private readonly meanings: Meaning[];

  constructor(
    readonly fieldIds: Map<string, number[]>,
    private readonly query: Query,
  ) {
    this.meanings = query.captureNames.map((name) => this.meaningOf(name));
  }

  /** In source order. Not for term roles. */
  all(role: Role): Mark[] {
    return [...(this.tables.get(role)?.values() ?? [])].sort((a, b) => a.start - b.start);
  }

  on(node: Node, role: Role): Mark | undefined {
    return this.tables.get(role)?.get(node.id);
  }

  /** A node's named children, without comments. */
  childrenOf(node: Node): Node[] {
    const comments = this.tables.get('comment');
    return node.namedChildren.filter((child) => !comments?.has(child.id));
  }

  /** Forgets the terms inside spans that are about to be read again. The spans are sorted and apart. */
  forgetWithin(spans: Span[]): void {
    for (const [id, { start }] of this.terms) {
      if (start < (spans[lastStartingBy(spans, start, (span) => span.start)]?.end ?? 0)) this.terms.delete(id);
    }
  }

  /** Lets each of a macro's token lists that turned out to be a literal, such as `[a, b]`, stand for it. */
  adoptLiterals(embedded: Mark[]): void {
    const byStart = new Map(embedded.map((mark) => [mark.start, mark]));
    for (const mark of this.terms.values()) {
      const tokens = mark.role === 'builtin' ? byStart.get(mark.start) : undefined;
      if (tokens?.end === mark.end) this.terms.set(tokens.node.id, mark);
    }
  }

  /** Adds one tree's matches. Earlier patterns win where two disagree. */
  add(byPattern: Capture[][][]): void {
    for (const [pattern, matches] of byPattern.entries()) {
      for (const captures of matches) this.addMatch(captures, this.query.setProperties[pattern]);
    }
  }

  private addMatch(captures: Capture[], setProperties: Mark['settings'] | undefined): void {
    for (const { index, node } of captures) {
      const meaning = this.meanings[index] as Meaning;
      if (!meaning.role) continue;
      let mark = meaning.table.get(node.id);
      if (!mark) {
        // A predicate would do, but would match every name twice.
        const isSelf = meaning.role === 'identifier' && !!setProperties?.self && node.spells(setProperties.self);
        mark = isSelf ? new Mark('self', '', node, this) : new Mark(meaning.role, meaning.variant, node, this);
        meaning.table.set(node.id, mark);
      } else if (mark.role === meaning.role) mark.variant ||= meaning.variant;
      else continue;
      if (setProperties)
        mark.settings = mark.settings === NO_SETTINGS ? setProperties : { ...setProperties, ...mark.settings };
      if (captures.length === 1) continue;
      for (const capture of captures) {
        const other = this.meanings[capture.index] as Meaning;
        if (!other.role && other.part) mark.add(other.part, capture.node);
      }
    }
  }

  private meaningOf(capture: string): Meaning {
    const [word, variant = ''] = capture.split('.');
    const role = ROLES.find((known) => known === word);
    if (role && !this.tables.has(role)) this.tables.set(role, new Map());
    return role
      ? { role, variant, table: this.tables.get(role) as Table }
      : { part: PARTS.find((known) => known === word) };
  }
}
