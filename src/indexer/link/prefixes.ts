// The prefixes that each router has, through groups and mounts in any file.
import { pushTo } from '../../common/collections.js';
import type { Place } from '../index/code-index.js';
import { FOLDER_ROUTER, type Pointer, type Router, type RouterId, type Wiring } from '../parse/entries/wiring.js';
import type { Targets } from './targets.js';

/** A router that is mounted in more places has only the first of them. */
const MAX_PREFIXES = 8;
const MAX_DEPTH = 60;

interface RouterNode extends Router {
  path: string;
  id: RouterId;
  mountedOn: RouterNode[];
}

export class Prefixes {
  private readonly nodes = new Map<string, RouterNode>();
  private readonly withRoutes = new Set<RouterNode>();
  /** The deepest last. */
  private readonly withFolderRouter: string[];
  private readonly known = new Map<RouterNode, string[][]>();

  /** `files` must be in a fixed order, which decides the order of a route's paths. */
  constructor(
    private readonly files: ReadonlyMap<string, Wiring>,
    private readonly targets: Targets,
  ) {
    this.withFolderRouter = [...files.keys()]
      .filter((path) => files.get(path)?.routers[FOLDER_ROUTER])
      .sort((a, b) => a.split('/').length - b.split('/').length);
    const mounts = new Map<RouterNode, [path: string, pointers: Pointer[]][]>();
    for (const [path, { routers, entries }] of files) {
      for (const { on } of entries) if (on !== undefined) this.markUpward(this.node(path, on));
      for (const [id, router] of Object.entries(routers))
        for (const pointers of router.mounts ?? []) pushTo(mounts, this.node(path, id), [path, pointers]);
    }
    for (const node of mounts.keys()) this.markUpward(node);
    for (const [node, all] of mounts) for (const [path, pointers] of all) this.mount(node, path, pointers);
  }

  /** Each way to reach a router, as its prefixes from the outermost on. */
  of(path: string, id: RouterId | undefined): string[][] {
    return id === undefined ? [[]] : this.reach(this.node(path, id), 0);
  }

  private reach(node: RouterNode, depth: number): string[][] {
    const known = this.known.get(node);
    if (known || depth > MAX_DEPTH) return known ?? [[]];
    // A cycle adds nothing.
    this.known.set(node, []);
    const own = this.ownPrefixes(node);
    const below = (outer: RouterNode | undefined): string[][] => {
      const above = outer ? this.reach(outer, depth + 1) : [[]];
      return outer?.replaces ? above : above.flatMap((prefixes) => own.map((prefix) => [...prefixes, prefix]));
    };
    const mounted = node.mountedOn.flatMap(below);
    const all = mounted.length > 0 ? mounted : below(this.parentOf(node));
    const distinct = [...new Map(all.map((each) => [each.filter(Boolean).join('\n'), each])).values()];
    this.known.set(node, distinct.slice(0, MAX_PREFIXES));
    return this.known.get(node) as string[][];
  }

  /** A controller without a prefix has that of its base class. */
  private ownPrefixes(node: RouterNode): string[] {
    const place = node.prefixes ? undefined : this.targets.place(node.path, node.id);
    const lineage =
      place?.definition.kind === 'class' ? this.targets.lineage(place).map((each) => this.nodeAt(each)) : [node];
    const { path, line, prefixes } = lineage.find((each) => each.prefixes) ?? node;
    return prefixes?.map((prefix) => this.targets.filled(path, prefix, line ?? 0)) ?? [''];
  }

  private mount(on: RouterNode, path: string, pointers: readonly Pointer[]): void {
    const around = new Set(this.upward(on));
    for (const pointer of pointers) {
      const place = typeof pointer === 'string' ? undefined : this.targets.find(path, pointer);
      // A variable may only pass on what a function makes.
      const isVariable = place?.definition.kind === 'variable' || place?.definition.kind === 'constant';
      const places = place ? [place, ...(isVariable ? this.targets.usedBy(place, /call|reference/) : [])] : [];
      const nodes = typeof pointer === 'string' ? [this.node(path, pointer)] : places.map((each) => this.nodeAt(each));
      const mounted = nodes.find((node) => this.withRoutes.has(node) && !around.has(node));
      if (!mounted) continue;
      mounted.mountedOn.push(on);
      return;
    }
  }

  private markUpward(node: RouterNode): void {
    if (!this.withRoutes.has(node)) for (const each of this.upward(node)) this.withRoutes.add(each);
  }

  private upward(node: RouterNode): RouterNode[] {
    const chain = new Set([node]);
    for (const each of chain) chain.add(this.parentOf(each) ?? each);
    return [...chain];
  }

  private parentOf({ path, id, parent }: RouterNode): RouterNode | undefined {
    // The variable that holds a group is that group, and not what it hangs on.
    const isOwnVariable = typeof this.files.get(path)?.routers[parent ?? '']?.same === 'string';
    if (parent !== undefined && !isOwnVariable) return this.node(path, parent);
    const outline = this.targets.outline(path);
    const container = outline[this.targets.place(path, parent ?? id)?.definition.parent ?? 0];
    if (id === FOLDER_ROUTER) return undefined;
    if (container) return this.nodeAt(container);
    const above = this.withFolderRouter.findLast((each) => path.startsWith(each.slice(0, each.lastIndexOf('/') + 1)));
    return above === undefined ? undefined : this.node(above, FOLDER_ROUTER);
  }

  private nodeAt({ file, definition }: Place): RouterNode {
    return this.node(file.path, definition.key);
  }

  private node(path: string, id: RouterId): RouterNode {
    const identity = `${id}\n${path}`;
    const known = this.nodes.get(identity);
    if (known) return known;
    const own: RouterNode = { ...this.files.get(path)?.routers[id], path, id, mountedOn: [] };
    this.nodes.set(identity, own);
    const { same } = own;
    const place = typeof same === 'object' ? this.targets.find(path, same) : undefined;
    const isVariable = place?.definition.kind === 'variable' || place?.definition.kind === 'constant';
    const node = typeof same === 'string' ? this.node(path, same) : isVariable ? this.nodeAt(place) : own;
    this.nodes.set(identity, node);
    return node;
  }
}
