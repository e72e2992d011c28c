import * as z from 'zod';
import { type EdgeCursor, listEdges } from '../../code/graph/listing.js';
import { refOf } from '../../code/lookup/refs.js';
import { pacer } from '../../common/async.js';
import type { DefinitionId, Place } from '../../indexer/index/code-index.js';
import { projectNotes, waitOn } from '../../indexer/reading.js';
import type { Access, Confidence, EdgeKind, Ref } from '../../model/code.js';
import { projectOf } from '../framework/project-of.js';
import { defineTool } from '../framework/tool.js';

const PAGE_EDGES = 4000;

export interface GraphPage {
  refs: Ref[];
  /** `from` and `to` are positions in `refs`. */
  edges: [
    kind: EdgeKind,
    from: number,
    to: number,
    line: number,
    name: string,
    confidence: Confidence,
    access: Access | null,
  ][];
  next: EdgeCursor | null;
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
    const { root, index } = project;
    // Without a watcher each wait is a scan, so later pages wait only for an update that is under way.
    if (cursor.path === '' || project.progress) await waitOn(project, project.searchable(), call);
    if (project.failure) throw project.failure.error;
    const { edges, next } = listEdges(index, cursor, PAGE_EDGES);
    const page: GraphPage = { refs: [], edges: [], next, revision: index.edges.revision, notes: projectNotes(project) };
    const positions = new Map<DefinitionId, number>();
    const positionOf = (place: Place): number => {
      if (!positions.has(place.definition.id))
        positions.set(place.definition.id, page.refs.push(refOf(root, place)) - 1);
      return positions.get(place.definition.id) as number;
    };
    const pace = pacer();
    for (const [{ kind, from, line, name, confidence, access }, to] of edges) {
      page.edges.push([kind, positionOf(from), positionOf(to), line, name, confidence, access ?? null]);
      await pace();
    }
    return page;
  },
  render: (): string => '',
});
