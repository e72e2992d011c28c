import { compareText } from '../common/collections.js';
import type { CodeIndex, Place } from '../search/code-index.js';
import type { CodeGraph, Edge } from './code-graph.js';
import { compareEdges } from './walk.js';

/** Where a listing goes on: a file, and how many of its edges have been listed. */
export interface Cursor {
  path: string;
  skip: number;
}

export interface EdgePage {
  edges: [Edge, Place][];
  next: Cursor | null;
}

const orders = new WeakMap<CodeGraph, { revision: number; paths: string[] }>();

function pathsInOrder(index: CodeIndex, graph: CodeGraph): string[] {
  let order = orders.get(graph);
  if (order?.revision !== graph.revision) {
    const paths = [...index.files.keys()].filter((path) => graph.edgesFromFile(path).length > 0).sort(compareText);
    order = { revision: graph.revision, paths };
    orders.set(graph, order);
  }
  return order.paths;
}

/** Some of all edges with their targets, ordered by file, line, name, kind and target. */
export function listEdges(index: CodeIndex, graph: CodeGraph, cursor: Cursor, size: number): EdgePage {
  const paths = pathsInOrder(index, graph);
  const edges: EdgePage['edges'] = [];
  for (const path of paths) {
    if (path < cursor.path) continue;
    const ordered = graph.edgesFromFile(path).toSorted(compareEdges);
    for (let skip = path === cursor.path ? cursor.skip : 0; skip < ordered.length; skip++) {
      if (edges.length === size) return { edges, next: { path, skip } };
      const edge = ordered[skip] as Edge;
      const target = graph.targetOf(edge);
      if (target) edges.push([edge, target]);
    }
  }
  return { edges, next: null };
}
