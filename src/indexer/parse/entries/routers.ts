// What a route hangs on: the router that it is called on, or else the group, variable or definition around it.
import type { Definition } from '../../../model/code.js';
import type { Declaration } from '../declaration.js';
import type { FileScopes } from '../scopes.js';
import { lastStartingBy, type SourceSpan } from '../source-text.js';
import type { SyntaxNode } from '../syntax.js';
import { type Call, callAt } from './calls.js';
import { declarationAt, initialValueOf } from './values.js';
import type { Router, RouterId } from './wiring.js';

const MAX_VARIABLE_STEPS = 20;

/** A call that gives a prefix to what is written inside it. */
export interface Group extends SourceSpan {
  call: Call;
  router: Router;
  /** Routes that are chained to it have the prefix too. */
  isReturned: boolean;
}

interface Holder extends SourceSpan {
  id: RouterId;
  outer?: Holder;
  group?: Group;
  isDefinition?: boolean;
}

export class FileRouters {
  readonly routers: Record<RouterId, Router> = {};
  private readonly holders: Holder[];
  private readonly returned = new Map<number, Holder>();
  private readonly byNode = new Map<number, RouterId>();

  constructor(
    private readonly file: FileScopes,
    private readonly definitions: readonly Definition[],
    groups: readonly Group[],
  ) {
    const declared = file.declarations.flatMap((declaration): Holder[] => {
      const { start, end, definitionKind } = declaration;
      if (definitionKind) return [{ id: this.keyOf(declaration), start, end, isDefinition: true }];
      const value = declaration.visibleFrom >= 0 ? initialValueOf(file, declaration) : undefined;
      return value ? [{ id: `=${value.startIndex}`, start: value.startIndex, end: value.endIndex }] : [];
    });
    const grouped = groups.map((group) => ({ id: String(group.start), start: group.start, end: group.end, group }));
    for (const holder of grouped) if (holder.group.isReturned) this.returned.set(holder.group.call.node.id, holder);
    this.holders = [...declared, ...grouped].sort((a, b) => a.start - b.start || b.end - a.end);
    for (const [at, holder] of this.holders.entries()) holder.outer = this.holderFrom(at - 1, holder.start);
    for (const holder of grouped) this.use(holder);
    // Other files reach a group through the variable that holds it.
    for (const declaration of file.declarations) {
      const value = declaration.definitionKind ? initialValueOf(file, declaration) : undefined;
      const same = value && this.holdsGroup(value) ? this.of(value) : undefined;
      if (same && same !== this.keyOf(declaration)) this.at(this.keyOf(declaration)).same = same;
    }
  }

  keyOf({ definition }: Declaration): RouterId {
    return this.definitions[definition ?? 0]?.key as string;
  }

  /** The router with an id, to add to. */
  at(id: RouterId): Router {
    this.routers[id] ??= {};
    return this.routers[id];
  }

  /** The innermost group, variable or definition around an offset. */
  around(offset: number): RouterId {
    const last = lastStartingBy(this.holders, offset, ({ start }) => start);
    return this.use(this.holderFrom(last, offset));
  }

  /** What a call adds its routes to. */
  under({ receiver, start }: Call): RouterId {
    return receiver ? this.of(receiver) : this.around(start);
  }

  /** The router that an expression stands for. */
  of(node: SyntaxNode, steps = 0): RouterId {
    let id = this.byNode.get(node.id);
    if (id === undefined) {
      id = this.find(node, steps);
      this.byNode.set(node.id, id);
    }
    return id;
  }

  /** Whether an expression is a group, or is chained to one. */
  holdsGroup(node: SyntaxNode): boolean {
    return this.returned.size > 0 && this.returned.has(this.rootOf(node).id);
  }

  /** The id of a named function that is written in place. */
  readonly written = (node: SyntaxNode): RouterId | undefined => {
    const declaration = this.file.byNode.get(node.id);
    return declaration?.definition === undefined ? undefined : this.keyOf(declaration);
  };

  /** The same, or that of a local. */
  readonly own = (node: SyntaxNode): RouterId | undefined => {
    const declaration = declarationAt(this.file, node);
    const isLocal = declaration?.definition === undefined && initialValueOf(this.file, declaration);
    return isLocal ? this.of(node) : this.written(node);
  };

  /** The last group in a chain of calls, or else what the chain starts with. */
  private rootOf(node: SyntaxNode): SyntaxNode {
    for (let link = node; ; ) {
      const receiver = this.returned.has(link.id) ? undefined : callAt(this.file, link)?.receiver;
      if (!receiver) return link;
      link = receiver;
    }
  }

  private find(node: SyntaxNode, steps: number): RouterId {
    const { file } = this;
    const root = this.rootOf(node);
    const group = this.returned.get(root.id);
    if (group) return group.id;
    const declaration = declarationAt(file, root);
    const value = initialValueOf(file, declaration);
    if (value && steps < MAX_VARIABLE_STEPS) return this.of(value, steps + 1);
    if (declaration?.kind === 'variable') return this.around(declaration.start);
    const parent = this.around(root.startIndex);
    if (declaration?.kind !== 'import' || root.id !== node.id) return parent;
    const id = `>${root.startIndex}`;
    this.routers[id] = { parent, same: { name: declaration.name, line: file.source.lineAt(root.startIndex) } };
    return id;
  }

  private holderFrom(position: number, offset: number): Holder | undefined {
    let holder = this.holders[position];
    while (holder && holder.end <= offset) holder = holder.outer;
    return holder;
  }

  /** Only the locals that something hangs on are written out. */
  private use(holder: Holder | undefined): RouterId {
    if (!holder) return this.keyOf(this.file.root);
    const { id, outer, group, isDefinition } = holder;
    if (isDefinition || this.routers[id]) return id;
    const router = group?.router ?? {};
    this.routers[id] = router;
    const receiver = group?.call.receiver;
    router.parent = receiver ? this.of(receiver) : this.use(outer);
    return id;
  }
}
