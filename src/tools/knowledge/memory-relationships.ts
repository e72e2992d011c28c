import * as z from 'zod';
import { counted, someOf } from '../../common/text.js';
import { relationshipLine } from '../../drilldown/memory/knowledge-text.js';
import { inferRelationships, MAX_INFERRED_ENTITIES } from '../../memory/extraction/inference.js';
import { type EntityRef, refTo } from '../../memory/knowledge/entity.js';
import { requireEntity } from '../../memory/knowledge/lookup.js';
import { createRelationship, deleteRelationships, pageOfRelationships } from '../../memory/knowledge/relationships.js';
import { DIRECTIONS } from '../../store/knowledge/relationship-queries.js';
import { actionFor, byAction, listText } from '../framework/actions.js';
import { defineTool } from '../framework/tool.js';
import { entityReference, fraction, paging, relationshipType } from './knowledge-arguments.js';

const PAGE = 20;

const input = z.object({
  action: z.enum(['create', 'get', 'list', 'delete', 'infer']),
  fromEntity: entityReference.optional().describe('An id, name or alias. It narrows list, as toEntity does'),
  toEntity: entityReference.optional(),
  relationshipType: relationshipType.optional().describe('Required for create. It narrows list and delete'),
  entityId: entityReference.optional().describe("For get and list: only this entity's"),
  direction: z.enum(DIRECTIONS).default('both'),
  entityIds: z
    .array(entityReference)
    .max(MAX_INFERRED_ENTITIES)
    .optional()
    .describe('Infer between these, or around one. Default: the latest'),
  store: z.boolean().default(false).describe('Add what is inferred to the graph'),
  minConfidence: fraction.default(0.6),
  limit: paging.limit
    .unwrap()
    .optional()
    .describe(`Default ${PAGE} relationships, or for infer the ${MAX_INFERRED_ENTITIES} latest entities`),
  offset: paging.offset,
});

const action = actionFor<z.output<typeof input>>();
const ENDS = { fromEntity: 'Billing', toEntity: 'PostgreSQL', relationshipType: 'Uses' } as const;

const create = action({
  needs: ['fromEntity', 'toEntity', 'relationshipType'],
  example: ENDS,
  run: (context, args) => createRelationship(context, args, args.relationshipType),
  render: (relationship) => `${relationship.created ? 'Created' : 'Already known:'} ${relationshipLine(relationship)}`,
});

const list = action({
  takes: ['entityId', 'direction', 'fromEntity', 'toEntity', 'relationshipType', 'limit', 'offset'],
  async run(context, { entityId, direction, fromEntity, toEntity, relationshipType, limit = PAGE, offset }) {
    const find = async (reference?: string): Promise<EntityRef | undefined> =>
      reference === undefined ? undefined : refTo(await requireEntity(context, reference));
    const [entity, from, to] = [await find(entityId), await find(fromEntity), await find(toEntity)];
    const query = { entityId: entity?.id, direction, fromId: from?.id, toId: to?.id, limit, offset };
    return { entity, from, to, ...(await pageOfRelationships(context, query, relationshipType)) };
  },
  render({ entity, from, to, relationships, total }, { args: { offset, direction }, budget }) {
    const whose = [
      entity && ` ${{ both: 'of', outgoing: 'from', incoming: 'to' }[direction]} ${entity.name}`,
      from && ` from ${from.name}`,
      to && ` to ${to.name}`,
    ].join('');
    return listText(counted(total, 'relationship') + whose, relationships.map(relationshipLine), budget, {
      offset,
      total,
    });
  },
});

const remove = action({
  needs: ['fromEntity', 'toEntity'],
  takes: ['relationshipType'],
  erases: true,
  example: ENDS,
  run: (context, args) => deleteRelationships(context, args, args.relationshipType),
  render: ({ relationships }) =>
    relationships.map((relationship) => `Deleted ${relationshipLine(relationship)}`).join('\n'),
});

const infer = action({
  takes: ['entityId', 'entityIds', 'store', 'minConfidence', 'limit'],
  run: (context, { entityId, entityIds = entityId ? [entityId] : [], ...args }) =>
    inferRelationships(context, { ...args, entityIds }),
  render({ relationships, method, stored }, { budget }) {
    const outcome = relationships.length === 0 ? '' : stored ? ' Stored.' : ' Not stored: "store" is false.';
    const lines = relationships.map(
      (found) => `${relationshipLine(found)}${found.known ? ', known' : ''}, from ${someOf(found.memoryIds, 3)}`,
    );
    return listText(
      `${method === 'llm' ? 'The LLM' : 'Rules'} found ${counted(lines.length, 'relationship')} in memories.${outcome}`,
      lines,
      budget,
    );
  },
});

export const memoryRelationships = defineTool({
  name: 'memory_relationships',
  subcogName: 'subcog_relationships',
  description: 'Create, list or delete typed relationships between entities, or infer them from what memories say.',
  toolsets: ['subcog'],
  effect: 'destroys',
  input,
  example: { action: 'create', ...ENDS },
  hints: { from: 'Use "fromEntity".', to: 'Use "toEntity".', type: 'Use "relationshipType".' },
  numericText: ['fromEntity', 'toEntity', 'entityId'],
  ...byAction('memory_relationships', input, 'action', { create, get: list, list, delete: remove, infer }),
});
