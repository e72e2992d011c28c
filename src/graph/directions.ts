// What each direction of a trace follows.
import type { Definition } from '../common/code.js';
import type { Place } from '../search/code-index.js';
import type { CodeGraph, Edge } from './code-graph.js';
import { isFile, membersOf } from './places.js';
import type { Follow } from './walk.js';

const isCall = ({ kind }: Edge): boolean => kind === 'call';
export const isInheritance = ({ kind }: Edge): boolean => kind === 'extends' || kind === 'implements';
const siteOf = ({ from, line }: Edge): string => `${line} ${from.file.path}`;
const topOf = ({ file }: Place): Place => ({ file, definition: file.definitions[0] as Definition });

function constructorsOf(type: Place): Place[] {
  return membersOf(type).filter(({ definition }) => definition.kind === 'constructor');
}

/** A class, and the subclasses that inherit its constructors. */
function builtWithConstructorsOf(graph: CodeGraph, type: Place): Place[] {
  const types = new Map([[type.definition, type]]);
  for (const base of types.values()) {
    for (const { kind, from } of graph.edgesTo(base))
      if (kind === 'extends' && constructorsOf(from).length === 0) types.set(from.definition, from);
  }
  return [...types.values()];
}

/** The edges into a definition. A construction is bound to the class, its constructor or both, and counts once. */
export function usesOf(graph: CodeGraph, place: Place): readonly Edge[] {
  const { file, definition } = place;
  const own = graph.edgesTo(place);
  const callsOf = (places: Place[]): Edge[] => places.flatMap((each) => graph.edgesTo(each).filter(isCall));
  const plus = (others: Edge[], known: Edge[]): readonly Edge[] => {
    if (others.length === 0) return own;
    const sites = new Set(known.map(siteOf));
    return [...own, ...others.filter((edge) => !sites.has(siteOf(edge)))];
  };
  if (definition.kind === 'class') return plus(callsOf(constructorsOf(place)), own.filter(isCall));
  const container = file.definitions[definition.parent];
  if (definition.kind !== 'constructor' || container?.kind !== 'class') return own;
  const type = { file, definition: container };
  return plus(callsOf(builtWithConstructorsOf(graph, type)), callsOf(constructorsOf(type)));
}

/** The methods that this one implements or overrides directly. */
function basesOf(graph: CodeGraph, place: Place): [Edge, Place][] {
  if (place.definition.kind !== 'method') return [];
  const bases: [Edge, Place][] = [];
  for (const edge of graph.edgesFrom(place)) {
    const base = edge.kind === 'implements' && graph.targetOf(edge);
    if (base) bases.push([edge, base]);
  }
  return bases;
}

/** Every method that this one implements or overrides, nearest first. Their calls may arrive here at run time. */
export function overriddenBy(graph: CodeGraph, place: Place): Place[] {
  const lineage = new Map([[place.definition, place]]);
  for (const each of lineage.values()) for (const [, base] of basesOf(graph, each)) lineage.set(base.definition, base);
  return [...lineage.values()].slice(1);
}

export function callers(graph: CodeGraph): Follow {
  return (near, visit) => {
    for (const edge of usesOf(graph, near)) if (isCall(edge)) visit(edge, edge.from);
  };
}

export function references(graph: CodeGraph): Follow {
  return (near, visit) => {
    for (const edge of usesOf(graph, near)) if (edge.kind !== 'import') visit(edge, edge.from);
  };
}

export function callees(graph: CodeGraph): Follow {
  return (near, visit) => {
    for (const edge of graph.edgesFrom(near)) {
      const callee = isCall(edge) && graph.targetOf(edge);
      if (callee) visit(edge, callee);
    }
  };
}

export function implementations(graph: CodeGraph): Follow {
  return (near, visit) => {
    for (const edge of graph.edgesTo(near)) if (isInheritance(edge)) visit(edge, edge.from);
  };
}

/** The first import for each pair of files. A file's edges are in source order. */
function firstImports(edges: readonly Edge[], otherFile: (edge: Edge) => string): Edge[] {
  const first = new Map<string, Edge>();
  for (const edge of edges) if (edge.kind === 'import' && !first.has(otherFile(edge))) first.set(otherFile(edge), edge);
  return [...first.values()];
}

export function importers(graph: CodeGraph): Follow {
  return (near, visit) => {
    for (const edge of firstImports(graph.edgesTo(near), ({ from }) => from.file.path)) visit(edge, topOf(edge.from));
  };
}

export function imports(graph: CodeGraph): Follow {
  return (near, visit) => {
    for (const edge of firstImports(graph.edgesFromFile(near.file.path), ({ toPath }) => toPath)) {
      const imported = graph.targetOf(edge);
      if (imported) visit(edge, imported);
    }
  };
}

/**
 * What may behave differently once `changed` does. A method is also reached through those that it implements, so their
 * users count, but their other implementers do not. Only a changed method's own implementers must follow suit.
 */
export function impact(graph: CodeGraph, changed: readonly Place[]): Follow {
  const obliged = new Map(changed.map((place) => [place.definition, place]));
  for (const place of obliged.values()) {
    if (place.definition.kind !== 'method') continue;
    for (const { kind, from } of graph.edgesTo(place)) if (kind === 'implements') obliged.set(from.definition, from);
  }
  const importing = importers(graph);
  return (near, visit) => {
    if (isFile(near)) return importing(near, (edge, far) => visit(edge, far, 'stop'));
    const isMethod = near.definition.kind === 'method';
    for (const edge of usesOf(graph, near)) {
      if (isMethod && edge.kind === 'implements') {
        if (obliged.has(near.definition)) visit(edge, edge.from, 'level');
      }
      // Top-level code that only names something, as an export list does, does not affect its importers.
      else visit(edge, edge.from, isFile(edge.from) && !isCall(edge) ? 'stop' : 'deeper');
    }
    for (const [edge, base] of basesOf(graph, near)) if (!obliged.has(base.definition)) visit(edge, base, 'level');
  };
}
