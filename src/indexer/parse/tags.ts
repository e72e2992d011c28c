import type { Query } from 'web-tree-sitter';
import { PARTS, ROLES, type TagPart, type TagRole, TERM_ROLES } from './capture-names.js';
import { lastStartingBy, type SourceSpan } from './source-text.js';
import type { QueryCapture, SyntaxNode } from './syntax.js';

const NO_SETTINGS = {};
const NO_NODES: SyntaxNode[] = [];

/** A node that the queries captured in a role such as `@call`, with the parts and settings that they gave it. */
export class SyntaxTag {
  readonly start: number;
  /** What the patterns set with `#set!`. */
  settings: Record<string, string | null> = NO_SETTINGS;
  /** Each known part, followed by its nodes. There are many tags, and a flat list is cheaper than a map. */
  private known: (TagPart | SyntaxNode[])[] | undefined;
  private knownEnd = -1;

  constructor(
    readonly role: TagRole,
    /** What follows the dot in `@definition.class`. */
    public variant: string,
    readonly node: SyntaxNode,
    private readonly tags: SyntaxTags,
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

  add(part: TagPart, node: SyntaxNode): void {
    const nodes = this.recall(part);
    if (!nodes) this.remember(part, [node]);
    else if (!nodes.some((known) => known.id === node.id)) nodes.push(node);
    // A grammar may put a body beside its declaration, as with a getter below its property.
    if (part === 'body' && this.role === 'definition') this.knownEnd = Math.max(this.end, node.endIndex);
  }

  replace(part: TagPart, node: SyntaxNode | undefined): void {
    this.known = [part, node ? [node] : NO_NODES, ...(this.known ?? [])];
  }

  /** The nodes captured as a part or, failing that, the one in a field that the manifest names for it. */
  parts(part: TagPart): SyntaxNode[] {
    const nodes = this.recall(part);
    if (nodes) return nodes;
    const fieldIds = this.tags.fieldIds.get(part);
    if (!fieldIds) return NO_NODES;
    for (const id of fieldIds) {
      const child = this.node.childForFieldId(id);
      if (child) return this.remember(part, [child]);
    }
    return this.remember(part, NO_NODES);
  }

  part(part: TagPart): SyntaxNode | undefined {
    return this.parts(part)[0];
  }

  /** The captured parts or, when there are none, all the node's named children. */
  partsOrChildren(part: TagPart): SyntaxNode[] {
    const parts = this.parts(part);
    return parts.length > 0 ? parts : this.tags.childrenOf(this.node);
  }

  /** The arguments of a call or a generic type: the children of `@arguments`, then each `@argument`. */
  arguments(): SyntaxNode[] {
    const list = this.part('arguments');
    return list ? this.tags.childrenOf(list).concat(this.parts('argument')) : this.parts('argument');
  }

  private recall(part: TagPart): SyntaxNode[] | undefined {
    const { known } = this;
    for (let at = 0; known && at < known.length; at += 2) if (known[at] === part) return known[at + 1] as SyntaxNode[];
    return undefined;
  }

  private remember(part: TagPart, nodes: SyntaxNode[]): SyntaxNode[] {
    if (this.known) this.known.push(part, nodes);
    else this.known = [part, nodes];
    return nodes;
  }
}

type TagsByNode = Map<number, SyntaxTag>;
type RoleCapture = { role: TagRole; variant: string; table: TagsByNode };
type CaptureMeaning = RoleCapture | { role?: undefined; part: TagPart | undefined };

/** A file's tags, by role and node. */
export class SyntaxTags {
  /** The tags of all term roles. */
  readonly terms: TagsByNode = new Map();
  private readonly tables = new Map<TagRole, TagsByNode>(TERM_ROLES.map((role) => [role, this.terms]));
  /** By capture index. */
  private readonly meanings: CaptureMeaning[];

  constructor(
    readonly fieldIds: Map<string, number[]>,
    private readonly query: Query,
  ) {
    this.meanings = query.captureNames.map((name) => this.meaningOf(name));
  }

  /** In source order. Not for term roles. */
  all(role: TagRole): SyntaxTag[] {
    return [...(this.tables.get(role)?.values() ?? [])].sort((a, b) => a.start - b.start);
  }

  on(node: SyntaxNode, role: TagRole): SyntaxTag | undefined {
    return this.tables.get(role)?.get(node.id);
  }

  /** A node's named children, without comments. */
  childrenOf(node: SyntaxNode): SyntaxNode[] {
    const comments = this.tables.get('comment');
    return node.namedChildren.filter((child) => !comments?.has(child.id));
  }

  /** Forgets the terms inside spans that are about to be read again. The spans are sorted and apart. */
  forgetWithin(spans: SourceSpan[]): void {
    for (const [id, { start }] of this.terms) {
      if (start < (spans[lastStartingBy(spans, start, (span) => span.start)]?.end ?? 0)) this.terms.delete(id);
    }
  }

  /** Where a macro's tokens turned out to be one expression, such as `[a, b]` or `(a)`, gives them its tag. */
  adoptLiterals(embedded: SyntaxTag[]): void {
    const byStart = new Map(embedded.map((tag) => [tag.start, tag]));
    for (const tag of this.terms.values()) {
      const tokens = tag.role === 'builtin' || tag.role === 'same' ? byStart.get(tag.start) : undefined;
      if (tokens?.end === tag.end) this.terms.set(tokens.node.id, tag);
    }
  }

  /** Adds one tree's matches. Earlier patterns win where two disagree. */
  add(byPattern: QueryCapture[][][]): void {
    for (const [pattern, matches] of byPattern.entries()) {
      for (const captures of matches) this.addMatch(captures, this.query.setProperties[pattern]);
    }
  }

  private addMatch(captures: QueryCapture[], settings: SyntaxTag['settings'] | undefined): void {
    for (const { index, node } of captures) {
      const meaning = this.meanings[index] as CaptureMeaning;
      const tag = meaning.role && this.tagFor(node, meaning, settings);
      if (!tag) continue;
      if (settings) tag.settings = tag.settings === NO_SETTINGS ? settings : { ...settings, ...tag.settings };
      if (captures.length > 1) this.addParts(tag, captures);
    }
  }

  /** A node's tag for a role, made if need be. Undefined when an earlier pattern gave the node another term role. */
  private tagFor(
    node: SyntaxNode,
    { role, variant, table }: RoleCapture,
    settings: SyntaxTag['settings'] | undefined,
  ): SyntaxTag | undefined {
    const known = table.get(node.id);
    if (known) {
      if (known.role !== role) return undefined;
      known.variant ||= variant;
      return known;
    }
    // A predicate in the query could find `self` too, but every name would then be matched twice.
    const isSelf = role === 'identifier' && !!settings?.self && node.spells(settings.self);
    const tag = isSelf ? new SyntaxTag('self', '', node, this) : new SyntaxTag(role, variant, node, this);
    table.set(node.id, tag);
    return tag;
  }

  private addParts(tag: SyntaxTag, captures: QueryCapture[]): void {
    for (const { index, node } of captures) {
      const meaning = this.meanings[index] as CaptureMeaning;
      if (!meaning.role && meaning.part) tag.add(meaning.part, node);
    }
  }

  private meaningOf(capture: string): CaptureMeaning {
    const [word, variant = ''] = capture.split('.');
    const role = ROLES.find((known) => known === word);
    if (role && !this.tables.has(role)) this.tables.set(role, new Map());
    return role
      ? { role, variant, table: this.tables.get(role) as TagsByNode }
      : { part: PARTS.find((known) => known === word) };
  }
}
