import type { Node, QueryMatch } from 'web-tree-sitter';
import { lastStartingBy, type Span } from './source.js';
import { type Part, ROLES, type Role, TERM_ROLES } from './vocabulary.js';

const NO_SETTINGS = {};

export function namedChildrenOf(node: Node): Node[] {
  return node.namedChildren.filter((child): child is Node => child !== null && !child.isExtra);
}

/** A node in one role, with all that the patterns which gave it that role say about it. */
export class Mark {
  readonly start: number;
  /** What the patterns set with `#set!`. */
  settings: Record<string, string | null> = NO_SETTINGS;
  private captured: Partial<Record<Part, Node[]>> | undefined;
  private knownEnd = -1;

  constructor(
    readonly role: Role,
    /** What follows the dot in `@definition.class`. */
    public variant: string,
    readonly node: Node,
    private readonly fieldIds: Map<string, number[]>,
  ) {
    this.start = node.startIndex;
  }

  get end(): number {
    if (this.knownEnd < 0) this.knownEnd = this.node.endIndex;
    return this.knownEnd;
  }

  is(setting: string): boolean {
    return setting in this.settings;
  }

  add(part: Part, node: Node): void {
    this.captured ??= {};
    const nodes = this.captured[part];
    if (!nodes) this.captured[part] = [node];
    else if (!nodes.some((known) => known.id === node.id)) nodes.push(node);
  }

  /** The nodes captured as a part or, failing that, the one in a field that the manifest names for it. */
  parts(part: Part): Node[] {
    this.captured ??= {};
    this.captured[part] ??= this.inField(part);
    return this.captured[part];
  }

  part(part: Part): Node | undefined {
    return this.parts(part)[0];
  }

  /** The captured parts or, when there are none, all the node's named children. */
  partsOrChildren(part: Part): Node[] {
    const parts = this.parts(part);
    return parts.length > 0 ? parts : namedChildrenOf(this.node);
  }

  /** The arguments of a call or a generic type: the children of `@arguments`, then each `@argument`. */
  arguments(): Node[] {
    const list = this.part('arguments');
    return list ? [...namedChildrenOf(list), ...this.parts('argument')] : this.parts('argument');
  }

  private inField(part: Part): Node[] {
    for (const id of this.fieldIds.get(part) ?? []) {
      const child = this.node.childForFieldId(id);
      if (child) return [child];
    }
    return [];
  }
}

const ROLE_NAMES = new Set<string>(ROLES);
const TERM_ROLE_NAMES = new Set<string>(TERM_ROLES);

/** A file's marks, by role and node. */
export class Marks {
  /** The marks of all term roles. */
  readonly terms = new Map<number, Mark>();
  private readonly others = new Map<Role, Map<number, Mark>>();
  private readonly roles = new Map<string, [Role, string] | null>();

  constructor(private readonly fieldIds: Map<string, number[]>) {}

  all(role: Role): Mark[] {
    return [...this.tableOf(role).values()].sort((a, b) => a.start - b.start);
  }

  on(node: Node, role: Role): Mark | undefined {
    return this.others.get(role)?.get(node.id);
  }

  /** Forgets the terms inside spans that are about to be read again. The spans are sorted and apart. */
  forgetWithin(spans: Span[]): void {
    for (const [id, { start }] of this.terms) {
      if (start < (spans[lastStartingBy(spans, start, (span) => span.start)]?.end ?? 0)) this.terms.delete(id);
    }
  }

  /** Adds one tree's matches. Earlier patterns win where two disagree. */
  add(matches: QueryMatch[]): void {
    const byPattern: QueryMatch[][] = [];
    for (const match of matches) {
      byPattern[match.patternIndex] ??= [];
      byPattern[match.patternIndex]?.push(match);
    }
    for (const group of byPattern) for (const match of group ?? []) this.addMatch(match);
  }

  private addMatch({ captures, setProperties }: QueryMatch): void {
    for (const { name, node } of captures) {
      const role = this.roleOf(name);
      if (!role) continue;
      const table = this.tableOf(role[0]);
      let mark = table.get(node.id);
      if (!mark) {
        mark = new Mark(role[0], role[1], node, this.fieldIds);
        table.set(node.id, mark);
      } else if (mark.role !== role[0]) continue;
      mark.variant ||= role[1];
      if (setProperties)
        mark.settings = mark.settings === NO_SETTINGS ? setProperties : { ...setProperties, ...mark.settings };
      for (const part of captures) {
        if (!this.roleOf(part.name) && !part.name.startsWith('_')) mark.add(part.name as Part, part.node);
      }
    }
  }

  private roleOf(capture: string): [Role, string] | null {
    let known = this.roles.get(capture);
    if (known === undefined) {
      const [role = '', variant = ''] = capture.split('.');
      known = ROLE_NAMES.has(role) ? [role as Role, variant] : null;
      this.roles.set(capture, known);
    }
    return known;
  }

  private tableOf(role: Role): Map<number, Mark> {
    if (TERM_ROLE_NAMES.has(role)) return this.terms;
    let table = this.others.get(role);
    if (!table) {
      table = new Map();
      this.others.set(role, table);
    }
    return table;
  }
}
