import * as z from 'zod';
import { pushTo } from '../../common/collections.js';
import { counted } from '../../common/text.js';
import { largestFitting } from '../../drilldown/budget.js';
import { entityHead, relationshipLine } from '../../drilldown/memory/knowledge-text.js';
import { DIAGRAM_FORMATS, drawGraph } from '../../memory/knowledge/diagram.js';
import { refTo } from '../../memory/knowledge/entity.js';
import { requireEntity } from '../../memory/knowledge/lookup.js';
import { graphStats, neighbourhood, overview, shortestPath } from '../../memory/knowledge/traversal.js';
import { actionFor, byAction, listText } from '../framework/actions.js';
import { defineTool } from '../framework/tool.js';
import { entityReference, entityType, relationshipType } from './knowledge-arguments.js';

const DEPTHS = { around: 2, path: 5 };

const input = z.object({
  operation: z.enum(['neighbors', 'path', 'stats', 'visualize']),
  entityId: entityReference.optional().describe('An id, name or alias. Without it, visualize draws the best connected'),
  fromEntity: entityReference.optional(),
  toEntity: entityReference.optional(),
  depth: z
    .int()
    .min(1)
    .max(10)
    .optional()
    .describe(`The most steps. Default ${DEPTHS.around}, or ${DEPTHS.path} for path`),
  format: z.enum(DIAGRAM_FORMATS).default('mermaid'),
  entityTypes: z.array(entityType).optional().describe('For neighbors and visualize: only these'),
  relationshipTypes: z.array(relationshipType).optional().describe('Follow only these'),
  limit: z.int().min(1).max(1000).default(50).describe('The most entities, nearest first'),
});

const action = actionFor<z.output<typeof input>>();

const limitNotes = (truncated: boolean, limit: number): string[] =>
  truncated ? [`The limit of ${limit} left entities out. Raise "limit", or narrow by type or depth.`] : [];

const neighbors = action({
  needs: ['entityId'],
  takes: ['depth', 'limit', 'entityTypes', 'relationshipTypes'],
  example: { entityId: 'PostgreSQL', depth: 2 },
  async run(context, { entityId, depth = DEPTHS.around, limit, entityTypes, relationshipTypes }) {
    const centre = await requireEntity(context, entityId);
    const graph = await neighbourhood(context, centre, depth, { limit, entityTypes, relationshipTypes });
    return { entity: refTo(centre), depth, ...graph, notes: limitNotes(graph.truncated, limit) };
  },
  render({ entity, depth, entities, relationships }, { budget }) {
    const positions = new Map(entities.map(({ id }, position) => [id, position]));
    const below = new Map<number, string[]>();
    for (const relationship of relationships) {
      const later = Math.max(...[relationship.from, relationship.to].map(({ id }) => positions.get(id) ?? 0));
      pushTo(below, later, `\n  ${relationshipLine(relationship)}`);
    }
    const blocks = entities
      .map((other, position) => `${other.depth}. ${entityHead(other)}${below.get(position)?.join('') ?? ''}`)
      .slice(1);
    return listText(
      `${counted(blocks.length, 'entity', 'entities')} within ${counted(depth, 'step')} of ${entityHead(entity)}`,
      blocks,
      budget,
    );
  },
});

const path = action({
  needs: ['fromEntity', 'toEntity'],
  takes: ['depth', 'relationshipTypes'],
  example: { fromEntity: 'Ada', toEntity: 'PostgreSQL' },
  async run(context, { fromEntity, toEntity, depth = DEPTHS.path, relationshipTypes }) {
    const ends = [await requireEntity(context, fromEntity), await requireEntity(context, toEntity)] as const;
    const chain = await shortestPath(context, ends, depth, relationshipTypes);
    const found = chain.entities.length > 0;
    return {
      from: refTo(ends[0]),
      to: refTo(ends[1]),
      depth,
      found,
      length: found ? chain.entities.length - 1 : undefined,
      ...chain,
    };
  },
  render: ({ from, to, depth, length, relationships }, { budget }) =>
    length === undefined
      ? `There is no path of up to ${counted(depth, 'step')} between ${from.name} and ${to.name}.`
      : listText(
          `${from.name} is ${counted(length, 'step')} from ${to.name}`,
          relationships.map(relationshipLine),
          budget,
        ),
});

const stats = action({
  run: graphStats,
  render({ entityCount, relationshipCount, entitiesByType, relationshipsByType, bestConnected }) {
    const tally = (heading: string, counts: [string, number][]): string =>
      counts.length > 0 ? `${heading}: ${counts.map((pair) => pair.join(' ')).join(', ')}` : heading;
    const hubs = bestConnected.map(({ name, relationshipCount }): [string, number] => [name, relationshipCount]);
    return [
      tally(counted(entityCount, 'entity', 'entities'), Object.entries(entitiesByType)),
      tally(counted(relationshipCount, 'relationship'), Object.entries(relationshipsByType)),
      ...(hubs.length > 0 ? [tally('Best connected', hubs)] : []),
    ].join('\n');
  },
});

const visualize = action({
  takes: ['entityId', 'depth', 'format', 'limit', 'entityTypes', 'relationshipTypes'],
  async run(context, { entityId, depth = DEPTHS.around, format, limit, entityTypes, relationshipTypes }) {
    const types = { entityTypes, relationshipTypes };
    const graph =
      entityId === undefined
        ? await overview(context, { ...types, limit })
        : await neighbourhood(context, await requireEntity(context, entityId), depth, { ...types, limit: limit - 1 });
    const notes =
      graph.entities.length === 0 ? ['There are no entities to draw. memory_entities creates and extracts them.'] : [];
    return {
      format,
      diagram: drawGraph(graph, format),
      ...graph,
      notes: [...notes, ...limitNotes(graph.truncated, limit)],
    };
  },
  // Entities are left out rather than lines, so that what is left is still a diagram.
  render({ format, entities, relationships }, { budget }) {
    const comment = { mermaid: '%% ', dot: '// ', ascii: '… ' }[format];
    const upTo = (count: number): string =>
      drawGraph({ entities: entities.slice(0, count), relationships }, format) +
      (count < entities.length
        ? `${comment}${entities.length - count} more entities did not fit. Narrow it with entityId or types.`
        : '');
    return upTo(largestFitting(0, entities.length, budget, upTo)).trimEnd();
  },
});

export const memoryGraph = defineTool({
  name: 'memory_graph',
  subcogName: 'subcog_graph',
  description:
    "Query the knowledge graph: an entity's neighbors, the shortest path between two, counts, or a Mermaid, DOT or ASCII diagram. For calls between functions, use trace_code.",
  toolsets: ['subcog'],
  effect: 'reads',
  input,
  example: { operation: 'neighbors', entityId: 'PostgreSQL', depth: 2 },
  hints: { action: 'Use "operation".', from: 'Use "fromEntity".', to: 'Use "toEntity".' },
  numericText: ['fromEntity', 'toEntity', 'entityId'],
  ...byAction('memory_graph', input, 'operation', { neighbors, path, stats, visualize }),
});
