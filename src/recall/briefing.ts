// What a conversation is told as it starts.

import { clip } from '../common/text.js';
import { memoryFilter } from '../memory/core/criteria.js';
import { newest } from '../memory/core/memory-index.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import { keyMemories } from '../memory/search/key-memories.js';
import { presentAll } from '../memory/search/listing.js';
import { whereWeLeftOff } from '../memory/transcripts/left-off.js';
import type { Memory } from '../model/memory.js';
import { localTime } from '../model/times.js';
import type { LastConversation } from '../protocol/hooks/messages.js';
import { LENGTHS, shortened } from './entries.js';
import { unconfirmedRules } from './unconfirmed.js';

const LIMITS = { briefing: 30, touchedFiles: 8, request: 300, rules: 5 };

export interface Briefing {
  memories: Memory[];
  leftOff?: LastConversation;
  pending: number;
}

/** It uses the model only if that is loaded and `mayEmbed`, since neither a start nor a shutdown can wait for it. */
export async function briefing(context: MemorySearcher, mayEmbed = true): Promise<Briefing> {
  const { memories } = await keyMemories(
    context,
    LIMITS.briefing,
    undefined,
    mayEmbed && context.isModelLoaded ? 'hybrid' : 'text',
  );
  const last = await whereWeLeftOff(context);
  const leftOff = last && {
    sessionId: last.sessionId,
    at: localTime(last.at),
    request: shortened(last.request, LIMITS.request),
    answer: last.answer,
    open: last.open,
    files: last.files.slice(0, LIMITS.touchedFiles).map((path) => clip(path, LENGTHS.path)),
  };
  // They come early, since what is last may not fit.
  memories.splice(LIMITS.rules, 0, ...(await presentAll(context, newest(unconfirmedRules(context), LIMITS.rules))));
  return { memories, leftOff, pending: context.index.filter(memoryFilter(context, { statuses: ['pending'] })).length };
}
