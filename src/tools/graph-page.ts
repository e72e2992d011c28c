import { z } from 'zod';
import { pacer } from '../common/async.js';
import type { Confidence, Definition, EdgeKind, Ref } from '../common/code.js';
import { refOf } from '../drilldown/refs.js';
import { type Cursor, listEdges } from '../graph/listing.js';
import { projectNotes, waitOn } from '../indexer/reading.js';
import type { Place } from '../search/code-index.js';
import { projectOf } from './project-of.js';
import { defineTool } from './tool.js';

const PAGE_EDGES = 4000;

export interface GraphPage {
  refs: Ref[];
  /** `from` and `to` are positions in `refs`. */
  edges: [kind: EdgeKind, from: number, to: number, line: number, name: string, confidence: Confidence][];
  next: Cursor | null;
  /** Differs between two pages if the graph changed between them. */
  revision: number;
  notes: string[];
}

export const graphPage = defineTool({
  name: 'graph_page',
  description: 'One page of all edges, from a complete index.',
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({ path: z.string().default(''), skip: z.int().min(0).default(0) }),
  example: {},
  async run(cursor, call): Promise<GraphPage> {
    const project = projectOf(call);
    const { root, index, graph } = project;
    // Without a watcher each wait is a scan, so later pages wait only for an update that is under way.
    if (cursor.path === '' || project.progress) await waitOn(project, project.searchable(), call);
    if (project.failure) throw project.failure.error;
    const { edges, next } = listEdges(index, graph, cursor, PAGE_EDGES);
    const page: GraphPage = { refs: [], edges: [], next, revision: graph.revision, notes: projectNotes(project) };
    const positions = new Map<Definition, number>();
    const positionOf = (place: Place): number => {
      if (!positions.has(place.definition)) positions.set(place.definition, page.refs.push(refOf(root, place)) - 1);
      return positions.get(place.definition) as number;
    };
    const pace = pacer();
    for (const [{ kind, from, line, name, confidence }, to] of edges) {
      page.edges.push([kind, positionOf(from), positionOf(to), line, name, confidence]);
      await pace();
    }
    return page;
  },
  render: (): string => '',
});
