// What each direction of a trace follows.

import type { CodeIndex, Edge, Place } from '../../indexer/index/code-index.js';
import { isField } from '../../model/code.js';
import { usesOfField } from './fields.js';
import { containerOf, isFile, isType, membersOf, moduleOf } from './places.js';
import type { Follow } from './walk.js';

const isCall = ({ kind }: Edge): boolean => kind === 'call';
export const isInheritance = ({ kind }: Edge): boolean => kind === 'extends' || kind === 'implements';
const siteOf = ({ from, line }: Edge): string => `${line} ${from.file.path}`;

function constructorsOf(index: CodeIndex, type: Place): Place[] {
  return membersOf(index, type).filter(({ definition }) => definition.kind === 'constructor');
}

/** A class, and the subclasses that inherit its constructors. */
function builtWithConstructorsOf(index: CodeIndex, type: Place): Place[] {
  const types = new Map([[type.definition.id, type]]);
  for (const base of types.values()) {
    for (const { kind, from } of index.edges.to(base))
      if (kind === 'extends' && constructorsOf(index, from).length === 0) types.set(from.definition.id, from);
  }
  return [...types.values()];
}

/** An entry point both names its handler and calls it, which is one use. */
function withoutHandlerNames(edges: readonly Edge[]): readonly Edge[] {
  if (!edges.some(isCall)) return edges;
  const named = new Set(edges.filter(({ kind }) => kind === 'reference').map(siteOf));
  if (named.size === 0) return edges;
  // The site comes first, since that spares reading the definitions of most callers.
  const calls = edges.filter(
    (edge) => isCall(edge) && named.has(siteOf(edge)) && edge.from.definition.kind === 'entry',
  );
  if (calls.length === 0) return edges;
  const sites = new Set(calls.map(siteOf));
  return edges.filter((edge) => edge.kind !== 'reference' || !sites.has(siteOf(edge)));
}

/** Tests reach a handler that is written in place through the code that sets it up. */
function registrationOf(index: CodeIndex, entry: Place): Edge | undefined {
  const from = entry.definition.kind === 'entry' ? containerOf(index, entry) : undefined;
  if (!from || isType(from) || (isFile(from) && index.edges.importsOfFile(from.file.path).length === 0))
    return undefined;
  const { key: toKey, startLine: line, name } = entry.definition;
  // An annotated function is not written in place. It starts where its entry does.
  const isAnnotated = (handler: Place | undefined): boolean =>
    handler?.file.id === entry.file.id && handler.definition.startLine === line;
  if (index.edges.from(entry).some((edge) => isAnnotated(index.edges.targetOf(edge)))) return undefined;
  return {
    kind: 'reference',
    from,
    fromId: from.definition.id,
    toPath: entry.file.path,
    toKey,
    line,
    name,
    confidence: 'exact',
  };
}

/** The edges into a definition. A construction is bound to the class, its constructor or both, and counts once. */
export function usesOf(index: CodeIndex, place: Place): readonly Edge[] {
  const { definition } = place;
  if (isField(definition)) return usesOfField(index, place);
  const own = withoutHandlerNames(index.edges.to(place));
  const callsOf = (places: Place[]): Edge[] => places.flatMap((each) => index.edges.to(each).filter(isCall));
  const plus = (others: Edge[], known: Edge[]): readonly Edge[] => {
    if (others.length === 0) return own;
    const sites = new Set(known.map(siteOf));
    return [...own, ...others.filter((edge) => !sites.has(siteOf(edge)))];
  };
  if (definition.kind === 'class') return plus(callsOf(constructorsOf(index, place)), own.filter(isCall));
  const type = definition.kind === 'constructor' ? containerOf(index, place) : undefined;
  if (type?.definition.kind !== 'class') return own;
  return plus(callsOf(builtWithConstructorsOf(index, type)), callsOf(constructorsOf(index, type)));
}

/** The methods that this one implements or overrides directly. */
function basesOf(index: CodeIndex, place: Place): [Edge, Place][] {
  if (place.definition.kind !== 'method') return [];
  const bases: [Edge, Place][] = [];
  for (const edge of index.edges.from(place)) {
    const base = edge.kind === 'implements' && index.edges.targetOf(edge);
    if (base) bases.push([edge, base]);
  }
  return bases;
}

/** Every method that this one implements or overrides, nearest first. Their calls may arrive here at run time. */
export function overriddenBy(index: CodeIndex, place: Place): Place[] {
  const lineage = new Map([[place.definition.id, place]]);
  for (const each of lineage.values())
    for (const [, base] of basesOf(index, each)) lineage.set(base.definition.id, base);
  return [...lineage.values()].slice(1);
}

export function callers(index: CodeIndex): Follow {
  return (near, visit) => {
    for (const edge of usesOf(index, near)) if (isCall(edge)) visit(edge, edge.from);
  };
}

export function references(index: CodeIndex): Follow {
  return (near, visit) => {
    for (const edge of usesOf(index, near)) if (edge.kind !== 'import') visit(edge, edge.from);
  };
}

export function callees(index: CodeIndex): Follow {
  return (near, visit) => {
    for (const edge of index.edges.from(near)) {
      const callee = isCall(edge) && index.edges.targetOf(edge);
      if (callee) visit(edge, callee);
    }
  };
}

export function implementations(index: CodeIndex): Follow {
  return (near, visit) => {
    for (const edge of index.edges.to(near)) if (isInheritance(edge)) visit(edge, edge.from);
  };
}

/** The first import for each pair of files. A file's edges are in source order. */
function firstImports(edges: readonly Edge[], otherFile: (edge: Edge) => string): Edge[] {
  const first = new Map<string, Edge>();
  for (const edge of edges) if (edge.kind === 'import' && !first.has(otherFile(edge))) first.set(otherFile(edge), edge);
  return [...first.values()];
}

export function importers(index: CodeIndex): Follow {
  return (near, visit) => {
    for (const edge of firstImports(index.edges.to(near), ({ from }) => from.file.path)) {
      // The importer may have been parsed again since its edges were bound.
      const importer = index.file(edge.from.file.path);
      if (importer && !importer.skipReason) visit(edge, moduleOf(index, importer));
    }
  };
}

export function imports(index: CodeIndex): Follow {
  return (near, visit) => {
    for (const edge of firstImports(index.edges.fromFile(near.file.path), ({ toPath }) => toPath)) {
      const imported = index.edges.targetOf(edge);
      if (imported) visit(edge, imported);
    }
  };
}

/**
 * What may behave differently once `changed` does. A method is also reached through those that it implements, so their
 * users count, but their other implementers do not. Only a changed method's own implementers must follow suit.
 */
export function impact(index: CodeIndex, changed: readonly Place[]): Follow {
  const obliged = new Map(changed.map((place) => [place.definition.id, place]));
  for (const place of obliged.values()) {
    if (place.definition.kind !== 'method') continue;
    for (const { kind, from } of index.edges.to(place))
      if (kind === 'implements') obliged.set(from.definition.id, from);
  }
  const importing = importers(index);
  return (near, visit) => {
    if (isFile(near)) return importing(near, (edge, far) => visit(edge, far, 'stop'));
    const isMethod = near.definition.kind === 'method';
    for (const edge of usesOf(index, near)) {
      if (isMethod && edge.kind === 'implements') {
        if (obliged.has(near.definition.id)) visit(edge, edge.from, 'level');
      }
      // Top-level code that only names something, as an export list does, does not affect its importers.
      else visit(edge, edge.from, isFile(edge.from) && !isCall(edge) ? 'stop' : 'deeper');
    }
    const registration = registrationOf(index, near);
    if (registration) visit(registration, registration.from);
    for (const [edge, base] of basesOf(index, near)) if (!obliged.has(base.definition.id)) visit(edge, base, 'level');
  };
}
