import * as z from 'zod';
import { clip, counted, oneLine, someOf } from '../../common/text.js';
import { renderMemoryList } from '../../drilldown/memory/memory-text.js';
import { piecesOfText, piecesOfTurns, requireSession } from '../../memory/extraction/conversation.js';
import { type Extracted, extractConversation } from '../../memory/extraction/extract.js';
import { DEFAULT_EXTRACTION } from '../../memory/extraction/extractor.js';
import type { Dropped } from '../../memory/extraction/fact.js';
import { memoryDrilldownId } from '../../model/ids.js';
import { requireTime } from '../../model/times.js';
import { defineTool } from '../framework/tool.js';
import { label } from './memory-arguments.js';

const MAX_CONVERSATION_LENGTH = 2_000_000;
const ENTITIES_SHOWN = 20;
const REASONS: Record<Dropped['reason'], string> = {
  low_confidence: 'under minConfidence',
  duplicate: 'known already',
  forgotten: 'deleted or replaced before',
};

const input = z
  .object({
    conversation: z
      .string()
      .trim()
      .min(1)
      .max(MAX_CONVERSATION_LENGTH)
      .optional()
      .describe('Lines like "User: …" and "Assistant: …". A first line like [Date: 2025/03/04] dates it'),
    sessionId: label.optional().describe('In place of conversation: one that was ingested'),
    date: z.string().optional().describe('When it took place, as an ISO date'),
    verify: z.boolean().default(DEFAULT_EXTRACTION.verify).describe('Read it a second time for what was missed'),
    minConfidence: z.number().min(0).max(1).default(DEFAULT_EXTRACTION.minConfidence),
    store: z.boolean().default(DEFAULT_EXTRACTION.store).describe('False only shows the facts'),
  })
  .refine(
    ({ conversation, sessionId }) => (conversation === undefined) !== (sessionId === undefined),
    'Give either conversation or sessionId',
  );

export const memoryExtract = defineTool({
  name: 'memory_extract',
  subcogName: 'subcog_extract',
  description:
    'Turn a conversation into short, dated facts with their entities, and save them. Without an LLM it only picks sentences by their wording.',
  toolsets: ['subcog'],
  effect: 'writes',
  input,
  example: { conversation: '[Date: 2025/03/04]\nUser: We decided to move the carts to Valkey.' },
  hints: { content: 'Use "conversation".', text: 'Use "conversation".', session: 'Use "sessionId".' },
  numericText: ['sessionId'],
  async run({ conversation, sessionId = '', date, ...options }, call): Promise<Extracted> {
    const at = date === undefined ? undefined : requireTime(date.replaceAll('/', '-'), 'date');
    const context = await call.services.memories.open(call);
    const pieces = conversation
      ? piecesOfText(context, conversation, at)
      : piecesOfTurns(await context.read(requireSession(context, sessionId)), at);
    return extractConversation(context, pieces, options, call.progress);
  },
  render({ memories, entities, dropped, stored, added }, { budget, audience }): string {
    const tally = Object.entries(REASONS).flatMap(([reason, words]) => {
      const count = dropped.filter((one) => one.reason === reason).length;
      return count > 0 ? `${count} ${words}` : [];
    });
    const names = entities.map(({ name, entityType }) => `${clip(oneLine(name), 60)} (${entityType})`);
    const footer = [
      names.length > 0 && `Entities: ${someOf(names, ENTITIES_SHOWN)}.`,
      tally.length > 0 && `Dropped: ${tally.join(', ')}.`,
    ];
    const layout = {
      heading: `${counted(memories.length, 'fact')}; ${stored ? `${added} newly saved` : 'nothing was saved'}.`,
      footer: footer.filter(Boolean).join('\n'),
      more: () => 'memory_recall lists those that were saved.',
      audience,
    };
    const listed = memories.map((memory) => ({ ...memory, drilldownID: memoryDrilldownId(memory.id) }));
    return renderMemoryList(listed, layout, budget);
  },
});
