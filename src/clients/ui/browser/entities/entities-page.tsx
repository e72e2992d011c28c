import type { VNode } from 'preact';
import type { Entity, EntityRef } from '../../../../memory/knowledge/entity.js';
import type { Relationship } from '../../../../memory/knowledge/relationships.js';
import type { Subgraph } from '../../../../memory/knowledge/traversal.js';
import { ENTITY_TYPES } from '../../../../model/knowledge.js';
import type { ListedMemory } from '../../../../model/memory-labels.js';
import { isMissing, type Query, useTool } from '../api.js';
import { MemoryRow } from '../memory/memory-row.js';
import { Choice, SearchField } from '../parts/fields.js';
import { offsetIn, Pager, Panes, Row } from '../parts/panes.js';
import { Answer, Badge, Empty, Facts, Section } from '../parts/parts.js';
import { addressOf, addressWith, go, type PageProps } from '../route.js';
import { EntityGraph, spoken } from './entity-graph.js';

const LIMITS = { listed: 100, drawn: 30, relationships: 50 };

// These tools' results depend on the action, which their types do not say.
type Listing = { entities: Entity[]; total: number };
type Ties = { relationships: Relationship[]; total: number };
type Whole = Entity & {
  relationshipCount: number;
  memories: ListedMemory[];
  memoryCount: number;
};

export function EntitiesPage({ params }: PageProps): VNode {
  const { q = '', type, open } = params;
  const entityType = ENTITY_TYPES.find((each) => each === type);
  const name = q.trim() || undefined;
  const listing = useTool('memory_entities', {
    action: 'list',
    name,
    entityType,
    limit: LIMITS.listed,
    offset: offsetIn(params),
  }) as Query<Listing>;
  const list = (
    <>
      <div class="toolbar">
        <SearchField
          label="Filter by name"
          shortcut="f"
          value={q}
          onPause={(q) => go(addressWith({ q, from: undefined }), 'replace')}
        />
        <Choice
          label="Type"
          none="Type"
          options={ENTITY_TYPES}
          value={entityType}
          onChoose={(type) => go(addressWith({ type, from: undefined }), 'replace')}
        />
      </div>
      <Answer of={listing}>
        {({ entities, total }) => (
          <div class="dense">
            {entities.map(({ id, name, entityType, aliases }) => (
              <Row key={id} href={addressWith({ open: id })} isOpen={id === open}>
                <span class="line">
                  <span class="dotted clipped" data-entity={entityType}>
                    {name}
                  </span>
                  <span class="faint rest">{aliases.join(', ')}</span>
                  <span class="score">{entityType}</span>
                </span>
              </Row>
            ))}
            <Pager size={LIMITS.listed} total={total} of={['entity', 'entities']} />
          </div>
        )}
      </Answer>
    </>
  );
  return (
    <Panes open={open} list={list}>
      {open ? <EntityDetail entityId={open} offset={offsetIn(params, 'ties')} /> : <WholeGraph />}
    </Panes>
  );
}

function WholeGraph(): VNode {
  return (
    <Answer of={useTool('memory_graph', { operation: 'visualize', limit: LIMITS.drawn }) as Query<Subgraph>}>
      {(graph) =>
        graph.entities.length > 0 ? (
          <>
            <h1>Entities</h1>
            <EntityGraph graph={graph} />
          </>
        ) : (
          <Empty title="No entities yet">
            <p>
              Ask an agent to record people, technologies and their ties. To have them taken from each new memory, set{' '}
              <code>FOVEA_AUTO_EXTRACT_ENTITIES=true</code>.
            </p>
          </Empty>
        )
      }
    </Answer>
  );
}

function EntityDetail({ entityId, offset }: { entityId: string; offset: number }): VNode {
  const entity = useTool('memory_entities', { action: 'get', entityId, limit: 1 }) as Query<Whole>;
  const ties = useTool('memory_relationships', {
    action: 'list',
    entityId,
    limit: LIMITS.relationships,
    offset,
  }) as Query<Ties>;
  const around = useTool('memory_graph', { operation: 'neighbors', entityId, limit: LIMITS.drawn }) as Query<Subgraph>;
  if (isMissing(entity) && entity.data) return <Empty title={`${entity.data.name} was deleted`} />;
  return (
    <Answer of={entity}>
      {({ id, name, entityType, aliases, attributes, relationshipCount, memories, memoryCount }) => {
        const end = (ref: EntityRef): VNode | string =>
          ref.id === id ? ref.name : <a href={addressWith({ open: ref.id })}>{ref.name}</a>;
        const facts = Object.entries(attributes).map(([key, value]) => [key, [value].flat().join(', ')]);
        return (
          <>
            <nav class="crumbs" aria-label="Path">
              <a href={addressWith({ open: undefined })}>All entities</a>
            </nav>
            <h1>
              {name} <Badge of={entityType} />
            </h1>
            <Facts of={{ 'Also called': aliases.join(', '), ...Object.fromEntries(facts) }} />
            {relationshipCount > 0 && (
              <>
                <Answer of={around}>{(graph) => <EntityGraph graph={graph} centre={graph.entities[0]?.id} />}</Answer>
                <Section title="Relationships" aside={relationshipCount}>
                  <Answer of={ties}>
                    {({ relationships }) => (
                      <ul>
                        {relationships.map(({ id, from, relationshipType, to }) => (
                          <li key={id}>
                            {end(from)} <span class="faint">{spoken(relationshipType)}</span> {end(to)}
                          </li>
                        ))}
                      </ul>
                    )}
                  </Answer>
                  {relationshipCount > LIMITS.relationships && (
                    <Pager name="ties" size={LIMITS.relationships} total={relationshipCount} of={['relationship']} />
                  )}
                </Section>
              </>
            )}
            {memoryCount > 0 && (
              <Section
                title="Memories"
                aside={<a href={addressOf('memories', { q: `entity:${id}` })}>All {memoryCount}</a>}
              >
                <div class="box">
                  {memories.map((memory) => (
                    <MemoryRow key={memory.id} memory={memory} />
                  ))}
                </div>
              </Section>
            )}
          </>
        );
      }}
    </Answer>
  );
}
