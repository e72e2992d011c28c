import { nameKey } from '../../model/knowledge.js';
import { contentHash } from '../../store/memory/memory-table.js';
import { scopeFor } from '../core/draft.js';
import type { CodeAccess, MemoryReader } from '../core/roles.js';
import { DEFAULT_MIN_CONFIDENCE, recogniseEntities } from '../knowledge/extract-entities.js';
import { surestOfEach } from '../knowledge/findings.js';
import { type Fact, PLAINLY_SAID, suggestionId } from './fact.js';
import { anyOf, type Signal } from './key-sentences.js';
import type { ConversationPart } from './parts.js';
import { worthKeeping } from './worth-keeping.js';

/** An assistant's "I" and "my" say nothing about the user, so these count only in other people's turns. */
const PERSONAL: readonly Signal[] = [
  {
    namespace: 'context',
    kind: 'correction',
    pattern: anyOf(/^correction\b|\bi meant\b|\b(?:is|are|uses?|runs? on)\b[^,]+, not \S/),
  },
  {
    namespace: 'patterns',
    kind: 'anti_pattern',
    pattern: anyOf(/^(?:please )?(?:(?:don't|do not) (?:ever|use)|avoid) \w|\bwas a (?:mistake|bad idea)\b/),
  },
  {
    namespace: 'patterns',
    kind: 'preference',
    pattern: anyOf(/\b(?:i|we) (?:\w+ly |much )?(?:prefer|love|hate|dislike|can't stand)\b|\bmy favou?rite\b/),
  },
  {
    namespace: 'context',
    kind: 'fact',
    pattern: anyOf(
      /\b(?:i|we)(?:'ve| have)? (?:just |recently |finally )?(?:bought|adopted|moved|joined|switched|migrated|upgraded)\b/,
      /\b(?:i|we) (?:use|work (?:at|for|as)|live in)\b|^(?:my|our) (?:\S+ ){1,3}(?:is (?:called|named)|runs on|uses)\b/,
    ),
  },
];

/** The sentences whose wording marks them as worth keeping, as they were said. */
export async function factsByRules(context: MemoryReader & CodeAccess, { pieces }: ConversationPart): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const piece of pieces) {
    for (const statement of worthKeeping(piece.text, piece.role, PERSONAL)) {
      const { spans } = await recogniseEntities(context, statement.content);
      const sure = spans.filter(({ confidence }) => confidence >= DEFAULT_MIN_CONFIDENCE);
      facts.push({
        ...statement,
        // Hooks suggest the same sentences, and one that was turned down there must not come back here.
        id: suggestionId(piece.stored?.scope ?? scopeFor(context).scope, contentHash(statement.content)),
        confidence: PLAINLY_SAID,
        pieces: [piece],
        entities: surestOfEach(sure, ({ name }) => nameKey(name)),
        tags: [],
        context: [],
      });
    }
  }
  return facts;
}
