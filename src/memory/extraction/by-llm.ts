import * as z from 'zod';
import { clip, oneLine } from '../../common/text.js';
import { attributes, choice, confidence, listOf } from '../../llm/lenient.js';
import type { Llm } from '../../llm/llm.js';
import { isProse } from '../../llm/prose.js';
import { type AttributeValue, ENTITY_TYPES } from '../../model/knowledge.js';
import { MEMORY_KINDS } from '../../model/memory.js';
import { localDate } from '../../model/times.js';
import { suggestedTags } from '../core/paraphrase.js';
import { type EntityDraft, MAX_NAME_LENGTH } from '../knowledge/entity.js';
import { spellingsOf } from '../knowledge/well-known.js';
import type { Piece } from './conversation.js';
import { type Fact, PLAINLY_SAID } from './fact.js';
import { ACQUISITIONS, FIRST_PASS, RELATIONSHIPS_TO_USER, SECOND_PASS } from './instructions.js';
import type { ConversationPart } from './parts.js';

const MAX_TOKENS = 8192;
const MOST = { labels: 8, labelLength: 60, entities: 20, attributes: 20, valueLength: 500, textLength: 2000 };
const VOCABULARIES = new Map([
  ['relationship', RELATIONSHIPS_TO_USER],
  ['acquisition', ACQUISITIONS],
]);

const snakeCase = (text: string): string => oneLine(text).toLowerCase().replace(/[ -]/g, '_');

const labels = listOf(z.string());
const entity = z.object({ name: z.string(), type: choice(ENTITY_TYPES, 'Concept'), attributes });
const namedOnly = (given: unknown): unknown =>
  [given].flat().map((name) => (typeof name === 'string' ? { name } : name));
const memory = z.object({
  content: z.string(),
  kind: choice(MEMORY_KINDS, 'fact'),
  turns: listOf(z.coerce.number()),
  corrects: z.string().catch(''),
  entities: listOf(entity, namedOnly),
  tags: labels,
  context: labels,
  reasoning: z.string().catch(''),
  confidence: confidence.prefault(PLAINLY_SAID),
});
const schema = z.object({ memories: z.array(memory) });

/** One pass over a part. Given what was `found` in it already, it is the second. */
export async function askForFacts(
  llm: Llm,
  part: ConversationPart,
  known: string[],
  found?: string[],
): Promise<Fact[]> {
  const turns = part.pieces.map((piece) => ({ number: piece.turn, ...shown(piece) }));
  const { memories } = await llm.ask({
    instructions: found ? SECOND_PASS : FIRST_PASS,
    data: { known, earlier: part.earlier.map(shown), turns, found },
    schema,
    maxTokens: MAX_TOKENS,
  });
  return memories.filter(({ content }) => isProse(content)).map((told) => factFrom(told, part));
}

function shown({ speaker, role, at, text }: Piece): object {
  const weekday = new Date(at).toLocaleDateString('en-US', { weekday: 'long' });
  return { speaker: speaker ?? role, date: `${weekday} ${localDate(at)}`, text };
}

function factFrom(told: z.output<typeof memory>, part: ConversationPart): Fact {
  const cited = part.pieces.filter(({ turn }) => told.turns.includes(turn));
  const tidied = (texts: string[]): string[] =>
    texts.filter((text) => text.length <= MOST.labelLength).slice(0, MOST.labels);
  return {
    content: clip(told.content.trim(), MOST.textLength),
    kind: told.kind,
    confidence: told.confidence,
    // If it names no turn, any of them may be its source, and erasing any must erase it.
    pieces: cited.length > 0 ? cited : part.pieces,
    entities: told.entities
      .filter(({ name }) => name.trim() && name.length <= MAX_NAME_LENGTH / 2)
      .slice(0, MOST.entities)
      .map(entityFrom),
    tags: tidied(suggestedTags(told.tags)),
    context: tidied(told.context),
    reasoning: clip(told.reasoning, MOST.textLength),
    corrects: told.corrects.trim() || undefined,
  };
}

function entityFrom({ name, type, attributes }: z.output<typeof entity>): EntityDraft {
  const values = new Map<string, AttributeValue>();
  for (const attribute of attributes.slice(0, MOST.attributes)) {
    const [key, value] = [snakeCase(attribute.key), clip(oneLine(attribute.value), MOST.valueLength)];
    const vocabulary = VOCABULARIES.get(key);
    if (!key || key.length > MOST.labelLength || !value || vocabulary?.includes(snakeCase(value)) === false) continue;
    const categories = (): string[] => [
      ...((values.get(key) as string[]) ?? []),
      ...value.split(',').map((each) => each.trim()),
    ];
    values.set(key, key === 'category' ? categories().slice(0, MOST.labels) : vocabulary ? snakeCase(value) : value);
  }
  return {
    name: oneLine(name),
    type,
    aliases: spellingsOf(oneLine(name), type),
    attributes: Object.fromEntries(values),
  };
}
