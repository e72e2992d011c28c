import { z } from 'zod';
import { type AttributeValue, ENTITY_TYPES } from '../../common/knowledge.js';
import { MEMORY_KINDS } from '../../common/memory.js';
import { clip, oneLine } from '../../common/text.js';
import type { Llm } from '../../llm/llm.js';
import { isProse } from '../../llm/prose.js';
import { suggestedTags } from '../duplicates.js';
import { type EntityDraft, MAX_NAME_LENGTH } from '../knowledge/entity.js';
import { localDate } from '../times.js';
import type { Piece } from './conversation.js';
import { type Fact, PLAINLY_SAID } from './fact.js';
import type { Part } from './parts.js';
import { ACQUISITIONS, FIRST_PASS, RELATIONSHIPS_TO_USER, SECOND_PASS } from './prompts.js';

const MAX_TOKENS = 8192;
const MOST = { labels: 8, labelLength: 60, entities: 20, attributes: 20, valueLength: 500, textLength: 2000 };
const VOCABULARIES = new Map([
  ['relationship', RELATIONSHIPS_TO_USER],
  ['acquisition', ACQUISITIONS],
]);

const snakeCase = (text: string): string => oneLine(text).toLowerCase().replace(/[ -]/g, '_');

/** Takes a choice in any letter case, and falls back on anything else. */
function choice<const Value extends string>(values: readonly [Value, ...Value[]], fallback: Value): z.ZodType<Value> {
  const spelled = (given: unknown): Value | undefined =>
    values.find((value) => snakeCase(value) === snakeCase(String(given)));
  return z.preprocess((given) => spelled(given) ?? fallback, z.enum(values)).default(fallback);
}

// A slip in a minor field is not worth a second call, nor the loss of the fact.
const labels = z.array(z.string()).catch([]);
const entity = z.object({
  name: z.string(),
  type: choice(ENTITY_TYPES, 'Concept'),
  attributes: z.array(z.object({ key: z.string(), value: z.coerce.string() })).catch([]),
});
const memory = z.object({
  content: z.string(),
  kind: choice(MEMORY_KINDS, 'fact'),
  turns: z.array(z.coerce.number()).catch([]),
  corrects: z.string().catch(''),
  entities: z.array(entity).catch([]),
  tags: labels,
  context: labels,
  reasoning: z.string().catch(''),
  confidence: z.coerce.number().default(PLAINLY_SAID),
});
const schema = z.object({ memories: z.array(memory) });

/** One pass over a part. Given what was `found` in it already, it is the second. */
export async function askForFacts(llm: Llm, part: Part, known: string[], found?: string[]): Promise<Fact[]> {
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

function factFrom(told: z.output<typeof memory>, part: Part): Fact {
  const cited = part.pieces.filter(({ turn }) => told.turns.includes(turn));
  const tidied = (texts: string[]): string[] =>
    texts.filter((text) => text.length <= MOST.labelLength).slice(0, MOST.labels);
  return {
    content: clip(told.content.trim(), MOST.textLength),
    kind: told.kind,
    // Some models answer in percent.
    confidence: Math.max(0, Math.min(1, told.confidence > 10 ? told.confidence / 100 : told.confidence)),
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
    const categories = (): string[] => [...((values.get(key) as string[]) ?? []), ...value.split(/ *, */)];
    values.set(key, key === 'category' ? categories().slice(0, MOST.labels) : vocabulary ? snakeCase(value) : value);
  }
  return { name: oneLine(name), type, attributes: Object.fromEntries(values) };
}
