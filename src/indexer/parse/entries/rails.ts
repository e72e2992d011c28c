// Rails' routes, whose paths and controllers follow from the blocks around them.
import { joinPath } from '../../../model/entries.js';
import type { FileScopes } from '../scopes.js';
import { type Call, isBlock } from './calls.js';
import type { FoundEntry } from './found.js';
import { plural, resourceRoutes, singular } from './resources.js';
import type { FileRouters } from './routers.js';
import { methodIn } from './select.js';
import { textsAt } from './values.js';
import type { Pointer } from './wiring.js';

interface Scope {
  /** What a route in it starts with. */
  path: string;
  /** Without the resources around it, for shallow routes. */
  shallowPath: string;
  modules: string[];
  controller?: string;
  shallow?: boolean;
  resource?: Record<'member' | 'collection' | 'new', string>;
}

const MAX_NESTING = 20;

const camelised = (word: string): string => word.replace(/(?:^|_)(\w)/g, (_, first: string) => first.toUpperCase());

export class RailsRoutes {
  readonly found: FoundEntry[] = [];
  private readonly concerns = new Map<string, Call>();
  private depth = 0;

  /** `calls` are in source order. `actions` are those of `resources`. */
  constructor(
    private readonly file: FileScopes,
    private readonly routers: FileRouters,
    private readonly calls: readonly Call[],
    private readonly actions: readonly string[],
  ) {
    this.readInside({ start: -1, end: Number.POSITIVE_INFINITY }, { path: '', shallowPath: '', modules: [] });
  }

  private readInside({ start, end }: Pick<Call, 'start' | 'end'>, scope: Scope): void {
    if (this.depth >= MAX_NESTING) return;
    this.depth++;
    let done = start + 1;
    for (const call of this.calls) {
      if (call.start < done || call.start >= end) continue;
      done = call.end;
      this.read(call, scope);
    }
    this.depth--;
  }

  private names({ args }: Call): string[] {
    return args.flatMap((node) => textsAt(this.file, node));
  }

  private options({ options }: Call, key: string): string[] | undefined {
    const node = options.get(key);
    if (!node) return undefined;
    return /^(?:true|nil)$/.test(node.text) ? [node.text.replace('nil', '')] : textsAt(this.file, node);
  }

  private option(call: Call, key: string): string | undefined {
    return this.options(call, key)?.[0];
  }

  private inside(call: Call, scope: Scope, path: string | undefined, module: string | undefined): Scope {
    return {
      ...scope,
      path: joinPath([scope.path, path ?? '']),
      shallowPath: joinPath([scope.shallowPath, path ?? '']),
      modules: [...scope.modules, ...(module ? [module] : [])],
      controller: this.option(call, 'controller') ?? scope.controller,
      shallow: scope.shallow || call.name === 'shallow' || this.option(call, 'shallow') === 'true',
    };
  }

  private read(call: Call, scope: Scope): void {
    const [first] = this.names(call);
    const [path, module] = [this.option(call, 'path'), this.option(call, 'module')];
    switch (call.name) {
      case 'namespace':
        this.readInside(call, this.inside(call, scope, path ?? first, module ?? first));
        return;
      case 'scope':
      case 'shallow':
        this.readInside(call, this.inside(call, scope, path ?? first, module));
        return;
      case 'controller':
        this.readInside(call, { ...scope, controller: first });
        return;
      case 'member':
      case 'collection':
        this.readInside(call, { ...scope, path: scope.resource?.[call.name] ?? scope.path });
        return;
      case 'concern':
        this.concerns.set(first ?? '', call);
        return;
      case 'concerns':
        this.readConcerns(this.names(call), scope);
        return;
      case 'resource':
      case 'resources':
        for (const name of this.names(call)) this.readResource(call, name, this.inside(call, scope, '', module));
        return;
      case 'draw':
        Object.assign(this.routers.at(String(call.start)), {
          prefixes: [scope.path],
          mounts: [[{ module: `routes/${first}` }]],
        });
        return;
      default:
        this.readRoute(call, this.inside(call, scope, '', module));
        return;
    }
  }

  private readConcerns(names: readonly string[], scope: Scope): void {
    for (const concern of names.flatMap((name) => this.concerns.get(name) ?? [])) this.readInside(concern, scope);
  }

  private readResource(call: Call, name: string, scope: Scope): void {
    const isSingle = call.name === 'resource';
    const segment = this.option(call, 'path') ?? name;
    const param = this.option(call, 'param') ?? 'id';
    const collection = joinPath([scope.path, segment]);
    const base = scope.shallow && !isSingle ? joinPath([scope.shallowPath, segment]) : collection;
    const member = isSingle ? base : joinPath([base, `:${param}`]);
    const controller = this.option(call, 'controller') ?? (isSingle ? plural(name) : name);
    const routes = resourceRoutes(this.actions, this.options(call, 'only'), this.options(call, 'except'));
    for (const { action, method, path } of routes) {
      const full = path.startsWith('/*') ? [member, path.slice(2)] : [collection, path];
      if (!isSingle || action !== 'index') this.add(call, method, joinPath(full), { ...scope, controller }, action);
    }
    const nested = isSingle ? base : joinPath([base, `:${singular(this.option(call, 'as') ?? name)}_${param}`]);
    const inner = { ...scope, controller, path: nested, resource: { member, collection, new: `${collection}/new` } };
    this.readConcerns(this.options(call, 'concerns') ?? [], inner);
    this.readInside(call, inner);
  }

  private readRoute(call: Call, scope: Scope): void {
    const [first] = this.names(call);
    // In `get "login" => "sessions#new"`, the first key is the path.
    const [key] = call.options.keys();
    if (call.name === 'mount') {
      const at = this.option(call, 'at') ?? /=>\s*["']([^"']*)/.exec(call.node.text)?.[1];
      if (at) this.add(call, 'ANY', joinPath([scope.path, at]), scope, undefined);
      return;
    }
    const isRoot = call.name === 'root';
    const written = isRoot ? '' : (first ?? key);
    if (written === undefined) return;
    const to = this.option(call, 'to') ?? (isRoot ? first : first ? undefined : this.option(call, written));
    const words = to === undefined ? written.replace(/^\/|\(.*/g, '').replaceAll('-', '_') : to;
    const [, named, action] = /^(?:([\w/]+)[#/])?#?(\w+)$/.exec(words) ?? [];
    const controller = (to === undefined && scope.controller) || named || scope.controller;
    const place = scope.resource?.[this.option(call, 'on') as 'member'] ?? scope.path;
    const methods = isRoot ? ['GET'] : (this.options(call, 'via') ?? [call.name]).map(methodIn);
    const path = joinPath([place, this.option(call, 'path') ?? written]).replace(/(?<=.)\/$/, '');
    for (const method of call.name === 'match' || isRoot ? methods : [methodIn(call.name)])
      this.add(call, method, path, { ...scope, controller }, this.option(call, 'action') ?? action);
  }

  private add(call: Call, method: string, path: string, { modules, controller }: Scope, member?: string): void {
    const words = controller?.startsWith('/') ? [controller] : [...modules, controller];
    const type = `${words.join('/').split('/').filter(Boolean).map(camelised).join('.')}Controller`;
    const handler: Pointer[] = controller && member ? [{ type, member }] : [];
    const block = call.args.find((node) => isBlock(this.file, node));
    const on = this.routers.keyOf(this.file.root);
    const end = block ? block.startIndex : call.end;
    // The slash before an optional part is optional too.
    const name = path.replace(/(?<=.)\/\(\/?/g, '(/');
    this.found.push({ type: 'route', method, name, on, handler, start: call.start, end, declaredBy: call.name });
  }
}
