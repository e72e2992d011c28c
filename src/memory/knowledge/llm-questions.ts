import * as z from 'zod';
import { oneLine } from '../../common/text.js';
import { attributes, choice, confidence, listOf } from '../../llm/lenient.js';
import type { Llm } from '../../llm/llm.js';
import { ENTITY_TYPES, type EntityRecord, nameKey, namesOf, RELATIONSHIP_TYPES } from '../../model/knowledge.js';
import { MAX_NAME_LENGTH } from './entity.js';
import type { ExtractedGraph } from './findings.js';
import type { FoundEntity } from './phrases.js';
import type { Triple } from './triples.js';
import { spellingsOf } from './well-known.js';

const MOST = { aliases: 10, attributes: 20, valueLength: 500 };

const statement = z.object({
  from: z.string(),
  relationshipType: choice(RELATIONSHIP_TYPES, 'RelatesTo'),
  to: z.string(),
  confidence,
});

const RELATIONSHIP_RULES = `Read a relationship as "from <type> to":
- WorksAt: a person and their employer
- Created: the maker and what was made
- Uses: it relies on, calls, runs on or is written in the other
- Implements: it realises an interface, a standard or an idea
- PartOf: the part and the whole
- MentionedIn: a thing and the document that speaks of it
- Supersedes: the new thing and the one that it replaced
- ConflictsWith: the two cannot be had together
- RelatesTo: a stated connection that is none of these
Give none for what is denied, only asked about or only considered, nor for two names that merely stand together.
Confidence is 0.9 for a plain statement, 0.7 for a clear implication and 0.5 or less for a guess.`;

const EXTRACTION = `List the named things in "text", and the relationships that it states between them.

Take what someone could later look up by name: people, organisations, technologies, files, places, events, items, pets, \
accounts, and concepts such as a service, a feature or a method. Leave out pronouns, dates and common nouns.
- "name" is the usual full name. Put every other spelling that the text uses in "aliases".
- If the thing is in "known", use that name and type.
- "attributes" are facts that the text itself gives about the thing, such as a version or a role, with short snake_case keys.
- A relationship's "from" and "to" are names from your own list.

${RELATIONSHIP_RULES}`;

const INFERENCE = `Find the relationships between "entities" that "memories" give evidence of. Use the entities' names exactly, \
and no other names. List in "memoryIds" the memories that show each one. Use nothing but the memories: what you know of the \
world does not count. Where memories disagree, the later one holds.

${RELATIONSHIP_RULES}`;

const extracted = z.object({
  entities: z.array(
    z.object({
      name: z.string(),
      entityType: choice(ENTITY_TYPES, 'Concept'),
      aliases: listOf(z.string()),
      attributes,
      confidence,
    }),
  ),
  relationships: z.array(statement).default([]),
});

const isName = (text: string): boolean => text.trim() !== '' && text.length <= MAX_NAME_LENGTH;

/** Names that the text does not hold are dropped, since a model can make them up. */
export async function askForEntities(llm: Llm, text: string, known: readonly FoundEntity[]): Promise<ExtractedGraph> {
  const data = { text, known: known.map(({ name, type }) => ({ name, entityType: type })) };
  const answer = await llm.ask({ instructions: EXTRACTION, data, schema: extracted });
  const written = nameKey([text, ...known.map(({ name }) => name)].join(' '));
  const entities = answer.entities
    .filter(({ name }) => isName(name))
    .map(({ name, entityType, aliases, attributes, confidence }): FoundEntity => {
      const facts = attributes
        .filter(({ key, value }) => isName(key) && value.length <= MOST.valueLength)
        .slice(0, MOST.attributes);
      return {
        name: oneLine(name),
        type: entityType,
        aliases: aliases.filter(isName).slice(0, MOST.aliases),
        attributes: Object.fromEntries(facts.map(({ key, value }) => [key, value])),
        confidence,
        source: 'llm',
      };
    })
    .filter((entity) => namesOf(entity).some((name) => written.includes(nameKey(name))))
    .map((entity) => ({ ...entity, aliases: [...(entity.aliases ?? []), ...spellingsOf(entity.name, entity.type)] }));
  return { entities, triples: answer.relationships };
}

export async function askForRelationships(
  llm: Llm,
  entities: readonly EntityRecord[],
  memories: readonly { id: string; date: string; text: string }[],
): Promise<(Triple & { memoryIds: string[] })[]> {
  const data = { entities: entities.map(({ name, type, aliases }) => ({ name, entityType: type, aliases })), memories };
  const schema = z.object({ relationships: z.array(statement.extend({ memoryIds: z.array(z.string()) })) });
  const { relationships } = await llm.ask({ instructions: INFERENCE, data, schema });
  const ids = new Set(memories.map(({ id }) => id));
  return relationships
    .map((found) => ({ ...found, memoryIds: found.memoryIds.filter((id) => ids.has(id)) }))
    .filter(({ memoryIds }) => memoryIds.length > 0);
}
