import * as z from 'zod';
import { FoveaError } from '../../common/errors.js';
import { clip, counted } from '../../common/text.js';
import { detailsOf, entityHead, entityLine, relationshipLine } from '../../drilldown/memory/knowledge-text.js';
import { memoryLine } from '../../drilldown/memory/memory-text.js';
import { Sanitizer } from '../../memory/core/sanitizer.js';
import { deleteEntity } from '../../memory/knowledge/delete-entity.js';
import { type Entity, presentEntity } from '../../memory/knowledge/entity.js';
import { DEFAULT_MIN_CONFIDENCE, extractEntities } from '../../memory/knowledge/extract-entities.js';
import { upsertEntities } from '../../memory/knowledge/graph-edit.js';
import { entitiesById, requireEntity } from '../../memory/knowledge/lookup.js';
import { type Merged, mergeEntities } from '../../memory/knowledge/merge.js';
import { pageOfRelationships } from '../../memory/knowledge/relationships.js';
import { similarEntities } from '../../memory/knowledge/similar-names.js';
import { pageOfResults } from '../../memory/search/pages.js';
import { memoryDrilldownId } from '../../model/ids.js';
import { nameKey } from '../../model/knowledge.js';
import { listEntityIds } from '../../store/knowledge/entity-table.js';
import { actionFor, byAction, listText } from '../framework/actions.js';
import { defineTool } from '../framework/tool.js';
import { memoryId } from '../memory/memory-arguments.js';
import { domain, entityReference, entityType, fraction, paging } from './knowledge-arguments.js';

const MEMORIES_SHOWN = { count: 5, length: 200 };

const attributeValue = z.union(
  [z.string(), z.number(), z.boolean(), z.array(z.string())],
  'must be text, a number, true, false or a list of texts',
);

const input = z.object({
  action: z.enum(['create', 'get', 'list', 'delete', 'extract', 'merge']),
  name: entityReference.optional().describe('For create. For list: part of a name or alias'),
  entityType: entityType.optional().describe('For create (default Concept) and list'),
  aliases: z.array(z.string()).max(200).optional(),
  attributes: z.record(z.string(), attributeValue).optional().describe('Facts by key, like {"version": "16"}'),
  domain: domain.optional().describe('For create and extract. Default: this project'),
  entityId: entityReference.optional().describe('An id, name or alias. For merge: list its likely duplicates'),
  content: z.string().min(1).optional().describe('The text to extract from'),
  store: z.boolean().default(false).describe('Add what is extracted to the graph'),
  memoryId: memoryId.optional().describe('The memory to link what is extracted to. Its text is the default content'),
  minConfidence: fraction.default(DEFAULT_MIN_CONFIDENCE),
  entityIds: z.array(entityReference).max(100).optional().describe('The entities to merge into one'),
  canonicalName: entityReference.optional().describe("The merged entity's name. The others become aliases"),
  mergeAction: z.enum(['find_duplicates', 'merge']).optional().describe('Default: merge if entityIds is given'),
  dryRun: z.boolean().default(false).describe('Show a merge without making it'),
  threshold: fraction.default(0.7).describe('How alike the names of likely duplicates are'),
  ...paging,
});

const action = actionFor<z.output<typeof input>>();

const create = action({
  needs: ['name'],
  takes: ['entityType', 'aliases', 'attributes', 'domain'],
  example: { name: 'PostgreSQL', entityType: 'Technology', aliases: ['Postgres'] },
  async run(context, { name, entityType, aliases, attributes, domain }) {
    const sanitizer = new Sanitizer();
    const draft = { name, type: entityType, aliases, attributes };
    const { entities, createdIds } = await upsertEntities(context, [draft], { domain, sanitizer });
    const [entity] = entities.map(presentEntity) as [Entity];
    return { ...entity, created: createdIds.length > 0, redacted: sanitizer.redactions > 0, notes: sanitizer.notes };
  },
  render: (entity) => `${entity.created ? 'Created' : 'Already known, and now'} ${entityLine(entity)}`,
});

const get = action({
  needs: ['entityId'],
  takes: ['limit'],
  example: { entityId: 'PostgreSQL' },
  showsMemories: true,
  async run(context, { entityId, limit }) {
    const entity = await requireEntity(context, entityId);
    const { relationships, total } = await pageOfRelationships(context, { entityId: entity.id, limit });
    const linked = await pageOfResults(context, { entity: entity.id, limit: MEMORIES_SHOWN.count });
    const memories = linked.results.map((memory) => ({
      ...memory,
      content: clip(memory.content, MEMORIES_SHOWN.length),
      drilldownID: memoryDrilldownId(memory.id),
    }));
    return {
      ...presentEntity(entity),
      relationships,
      relationshipCount: total,
      memories,
      memoryCount: linked.total,
      notes: context.notes,
    };
  },
  render({ relationships, relationshipCount, memories, memoryCount, ...entity }, { budget }) {
    const lines = [
      ...detailsOf(entity).map((detail) => `  ${detail}`),
      `${counted(memoryCount, 'memory', 'memories')}${memoryCount > memories.length ? '. memory_recall with "entity" lists them all' : ''}`,
      ...memories.map((memory) => `  ${memoryLine(memory, MEMORIES_SHOWN.length)}`),
      `${counted(relationshipCount, 'relationship')}${relationshipCount > relationships.length ? '. memory_relationships lists them all' : ''}`,
      ...relationships.map((relationship) => `  ${relationshipLine(relationship)}`),
    ];
    return listText(entityHead(entity), lines, budget);
  },
});

const list = action({
  takes: ['entityType', 'name', 'limit', 'offset'],
  async run(context, { entityType, name, limit, offset }) {
    const query = { types: entityType && [entityType], containing: name && nameKey(name), limit, offset };
    const { ids, total } = await listEntityIds(context.db, context.scopes, query);
    return { entities: (await entitiesById(context, ids)).map(presentEntity), total };
  },
  render: ({ entities, total }, { args: { offset }, budget }) =>
    listText(
      `${counted(total, 'entity', 'entities')}${total > 1 ? ', latest first' : ''}`,
      entities.map(entityLine),
      budget,
      { offset, total },
    ),
});

const remove = action({
  needs: ['entityId'],
  erases: true,
  example: { entityId: 'PostgreSQL' },
  run: (context, { entityId }) => deleteEntity(context, entityId),
  render: ({ id, relationshipsDeleted }) => `Deleted ${id} and ${counted(relationshipsDeleted, 'relationship')}.`,
});

const extract = action({
  takes: ['content', 'memoryId', 'store', 'minConfidence', 'domain'],
  async run(context, args) {
    if (args.content !== undefined || args.memoryId !== undefined) return extractEntities(context, args);
    const example = 'memory_entities {"action":"extract","content":"Ada works at Acme and uses Rust.","store":true}';
    throw new FoveaError('invalid_argument', `"content" is required for extract. A correct call: ${example}`);
  },
  render({ entities, relationships, method, stored, memoryId }, { budget }) {
    const outcome = stored
      ? `Stored${memoryId ? `, and linked to ${memoryId}` : ''}.`
      : 'Not stored: "store" is false.';
    const counts = `${counted(entities.length, 'entity', 'entities')} and ${counted(relationships.length, 'relationship')}`;
    const lines = [
      ...entities.map((entity) => `${entity.confidence.toFixed(2)} ${entityLine(entity)}`),
      ...relationships.map(relationshipLine),
    ];
    return listText(
      `${method === 'llm' ? 'The LLM' : 'Rules'} found ${counts}. ${entities.length > 0 ? outcome : ''}`.trim(),
      lines,
      budget,
    );
  },
});

const merge = action({
  takes: ['entityId', 'entityIds', 'canonicalName', 'mergeAction', 'dryRun', 'threshold', 'limit'],
  async run(context, args): Promise<Merged | { entity: Entity; duplicates: (Entity & { similarity: number })[] }> {
    const { entityId, entityIds, mergeAction = entityIds ? 'merge' : 'find_duplicates' } = args;
    if (mergeAction === 'merge' && entityIds)
      return mergeEntities(context, entityId ? [entityId, ...entityIds] : entityIds, args);
    if (entityId === undefined || (mergeAction === 'merge' && !args.dryRun)) {
      const example =
        'memory_entities {"action":"merge","entityIds":["Postgres","PostgreSQL"],"canonicalName":"PostgreSQL"}';
      throw new FoveaError(
        'invalid_argument',
        `Give "entityIds" to merge, or "entityId" to find its duplicates. A correct call: ${example}`,
      );
    }
    const entity = await requireEntity(context, entityId);
    return {
      entity: presentEntity(entity),
      duplicates: await similarEntities(context, entity, args.threshold, args.limit),
    };
  },
  render(result, { budget }) {
    if ('mergedIds' in result) {
      const what = `${counted(result.mergedIds.length + 1, 'entity', 'entities')} into one with ${counted(result.relationshipCount, 'relationship')}`;
      return `${result.dryRun ? `Nothing was changed. This would merge ${what}` : `Merged ${what}`}:\n${entityLine(result)}`;
    }
    const { entity, duplicates } = result;
    if (duplicates.length === 0) return `No other entity looks like ${entityHead(entity)}.`;
    const lines = duplicates.map((other) => `${other.similarity.toFixed(2)} ${entityLine(other)}`);
    return listText(`These may be ${entityHead(entity)}. To merge, pass entityIds and canonicalName.`, lines, budget);
  },
});

export const memoryEntities = defineTool({
  name: 'memory_entities',
  subcogName: 'subcog_entities',
  description:
    'The people, technologies, files and other named things in the knowledge graph: create, get, list or delete one, extract them from a text, or find and merge duplicates. Creating a known name updates it.',
  toolsets: ['subcog'],
  effect: 'destroys',
  input,
  example: { action: 'create', name: 'PostgreSQL', entityType: 'Technology', aliases: ['Postgres'] },
  hints: { id: 'Use "entityId".', type: 'Use "entityType".', text: 'Use "content".' },
  numericText: ['name', 'entityId', 'memoryId'],
  ...byAction('memory_entities', input, 'action', { create, get, list, delete: remove, extract, merge }),
});
