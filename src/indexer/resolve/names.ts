import type { SymbolKind, Want } from '../parse/links.js';
import { evaluate, follow } from './evaluate.js';
import { inheritedMember, memberOf, ownMembers } from './members.js';
import { ruleFor } from './modules/index.js';
import type { Session } from './session.js';
import { type Entity, joinPath, type SourceFile } from './source-file.js';
import { ancestorsOf, selfOf } from './types.js';
import { doubted, externalPath, firstOf, instance, type Maybe, named, type Value } from './values.js';

/** For each use of a name, the kinds of symbol it may mean, in order of preference. */
const PREFERENCES: Record<Want, SymbolKind[][]> = {
  type: [['class', 'interface', 'alias', 'typeParameter', 'variant', 'module']],
  call: [['function'], ['class', 'variant'], ['variable']],
  value: [['variable'], ['class', 'variant', 'module', 'function']],
};

export function preferred(entities: Entity[], want: Want): Entity[] {
  if (entities.length < 2) return entities;
  for (const kinds of PREFERENCES[want]) {
    const fitting = entities.filter(({ symbol }) => kinds.includes(symbol.kind));
    // Of a class and its companion object, a type means the first and a value the second.
    const meant = fitting.filter(({ symbol }) => want === 'call' || !symbol.singleton === (want === 'type'));
    if (fitting.length > 0) return meant.length > 0 ? meant : fitting;
  }
  return entities;
}

/** One answer from all the symbols of one name, some of which may be imports. */
export function choose(session: Session, entities: Entity[], want: Want): Maybe {
  if (entities.length < 2) return entities[0] && follow(session, entities[0], want);
  const values = entities.map((entity) => follow(session, entity, want));
  const all = preferred([...new Set(values.flatMap((value) => (value?.kind === 'named' ? value.entities : [])))], want);
  const other = values.find((value) => value && value.kind !== 'named');
  const fits = all.some(
    ({ symbol }) => PREFERENCES[want].flat().includes(symbol.kind) && (want === 'type' || symbol.kind !== 'module'),
  );
  // A fallback beside an import from outside, as in `try: import x; except: x = None`, is not what is meant.
  if (other && (!fits || (all[0]?.symbol.kind === 'variable' && values[0] === other))) return other;
  const isVariant = !entities[0]?.symbol.conditional && entities.some(({ symbol }) => symbol.conditional);
  return doubted(named(all), isVariant || (!!other && values[0] === other));
}

/** A namespace's functions that are defined outside it by their qualified names. */
function definedOutside(session: Session, path: string, name: string): Entity[] {
  const ownerName = path.slice(path.lastIndexOf('.') + 1);
  return session
    .filesIn('callable', session.file.grammar.family, name)
    .flatMap((file) => session.callablesIn(file, name))
    .filter(({ symbol }) => symbol.ownerName === ownerName);
}

/** A member of a package or namespace, to which any file may add. */
export function namespaceMember(session: Session, path: string, name: string, want: Want): Maybe {
  return session.once(session, `${want} ${path} ${name}`, (): Maybe => {
    const visible = session
      .globals(path, name)
      .filter(({ file, symbol }) => !symbol.private || ruleFor(session.file).includes?.(session, file));
    const found = preferred(visible, want).filter(({ symbol }) => symbol.kind !== 'module');
    if (path && found.some(({ symbol }) => symbol.prototype)) found.push(...definedOutside(session, path, name));
    if (found.length > 0) return named(nearestFirst(session, found));
    const inner = joinPath(path, name);
    return session.holds('namespace', inner) ? { kind: 'namespace', path: inner } : undefined;
  });
}

/** Whether a file is built when another is: for the usual platform, or else for the one that ends both their names. */
function isBuiltAlong(file: SourceFile, other: SourceFile): boolean {
  const platformOf = ({ path, surface }: SourceFile): string =>
    surface.conditional ? (/_([^_/]+)$/.exec(path)?.[1] ?? path) : '';
  return platformOf(file) === platformOf(other);
}

/** Orders namesakes from several files: definitions before prototypes, then those most likely built with this file. */
export function nearestFirst(session: Session, entities: Entity[]): Entity[] {
  if (entities.length < 2) return entities;
  const own = session.file.path;
  const rank = ({ file, symbol }: Entity): number => {
    let shared = 0;
    while (shared < own.length && own[shared] === file.path[shared]) shared++;
    const folders = own.slice(0, shared).split('/').length;
    return (
      (symbol.prototype ? 0 : 4000) +
      (file === session.file ? 2000 : 0) +
      (isBuiltAlong(file, session.file) ? 1000 : file.surface.conditional ? 0 : 500) +
      folders
    );
  };
  return entities.toSorted((a, b) => rank(b) - rank(a));
}

/** What the wildcard imports among some symbols bring in under a name, from the project. */
export function throughWildcards(session: Session, wildcards: Entity[], name: string, want: Want): Maybe {
  const through = ({ file, symbol }: Entity): Maybe => {
    const source = evaluate(session, file, symbol.value);
    const found = source?.kind === 'external' ? undefined : memberOf(session, source, name, want);
    return found?.kind === 'external' && !found.isPath ? undefined : found;
  };
  const found = firstOf(wildcards, through);
  const isVariant = (wildcard: Entity): boolean => !!wildcard.symbol.conditional && !!through(wildcard);
  return doubted(found, !!found && wildcards.length > 1 && wildcards.some(isVariant));
}

function inModule(session: Session, module: Entity, name: string, want: Want): Maybe {
  const isUsable = ({ symbol }: Entity): boolean => !symbol.hidden;
  const own = session.membersNamed(module, name).filter(isUsable);
  const namespace = module.file.namespaceOf(module.id);
  const isShared = ({ symbol }: Entity): boolean =>
    namespace !== undefined && symbol.kind !== 'import' && !symbol.private;
  const unshared = own.filter((entity) => !isShared(entity));
  if (unshared.length > 0) {
    const found = choose(session, unshared, want);
    // `use a::a` looks for the first `a` while the second is being looked for.
    if (found || own.length === unshared.length) return found;
  }
  const shared = namespace === undefined ? undefined : namespaceMember(session, namespace, name, want);
  return shared ?? throughWildcards(session, session.membersNamed(module, '*').filter(isUsable), name, want);
}

/** The namespaces around a module's own, innermost first. */
function outerNamespaces({ file, id }: Entity): string[] {
  if (file.grammar.visibility !== 'global') return [];
  const words = file.namespaceOf(id)?.split('.').filter(Boolean) ?? [];
  const all = words.map((_, at) => words.slice(0, words.length - 1 - at).join('.'));
  return file.grammar.flatPackages ? all.slice(-1) : all;
}

function inClass(session: Session, holder: Entity, name: string, want: Want): Maybe {
  if (holder.file.grammar.bareMembers === 'body')
    return choose(session, ownMembers(session, instance(holder), name), want);
  const self = selfOf(session, holder, 'self');
  // Inside an extension of a library's type, only what the project adds to that type is known.
  const added = self?.kind === 'external' && want !== 'type' ? memberOf(session, self, name, want) : undefined;
  if (self?.kind !== 'instance') return added?.kind === 'named' ? added : undefined;
  const found = inheritedMember(session, self, name, want);
  // A property may have the name of its type.
  const isNoType = want === 'type' && found?.kind === 'named' && found.entities[0]?.symbol.getter;
  if (found && !isNoType) return found;
  // An anonymous class mostly implements an interface, and then inherits nothing.
  const mayInherit = want === 'call' && holder.symbol.kind !== 'object' && session.library.common?.includes(name);
  const hasOutsideBase = mayInherit && ancestorsOf(session, self.entity).some((base) => base?.kind === 'external');
  return hasOutsideBase ? externalPath(name) : throughWildcards(session, session.membersNamed(holder, '*'), name, want);
}

/** What a name that is not a local means, starting from a class or a module and going outward. */
export function lookUp(session: Session, start: Entity, name: string, want: Want): Maybe {
  const { grammar } = start.file;
  let innermost: Entity | undefined;
  let isDeclared = false;
  for (let scope = start; ; scope = session.parentOf(scope)) {
    const { kind, ownerName } = scope.symbol;
    let found: Maybe;
    if (kind === 'module') {
      innermost ??= scope;
      found = inModule(session, scope, name, want);
      isDeclared ||= !found && session.membersNamed(scope, name).some(({ symbol }) => !symbol.hidden);
    } else if (
      scope === start ||
      (grammar.bareMembers === 'everywhere' && (scope.symbol.members || scope.symbol.bases || ownerName))
    ) {
      found = inClass(session, scope, name, want);
    }
    if (found) return found;
    if (scope.id === 0) break;
  }
  const module = innermost ?? start;
  const outer = firstOf(outerNamespaces(module), (path) => namespaceMember(session, path, name, want));
  const ambient: Value | undefined = outer ?? ruleFor(start.file).ambient?.(session, name, module, want, start);
  if (ambient || isDeclared) return ambient;
  return grammar.openNames && want === 'call' ? undefined : externalPath(name);
}
