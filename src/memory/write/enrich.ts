import * as z from 'zod';
import { FoveaError } from '../../common/errors.js';
import { clip } from '../../common/text.js';
import { excerptOf } from '../../llm/excerpt.js';
import { HOW_TO_CONFIGURE, type Llm, llmFor } from '../../llm/llm.js';
import { isProse } from '../../llm/prose.js';
import { isTurn, type MemoryRecord } from '../../model/memory.js';
import { localDate } from '../../model/times.js';
import { queryTerms, termsOf } from '../../retrieval/tokens.js';
import { suggestedTags } from '../core/paraphrase.js';
import type { CodeAccess, MemoryEditor, MemoryReader } from '../core/roles.js';
import { MAX_LABELS } from '../core/sanitizer.js';
import { recogniseEntities } from '../knowledge/extract-entities.js';
import type { Method } from '../knowledge/findings.js';
import { type Update, type Updated, updateMemory } from './edits.js';

/** A longer text does not fit in one answer. */
const MAX_REWRITTEN_LENGTH = 8000;
const MOST = { newTags: 5, background: 1000 };
const MIN_WORDS_KEPT = 1 / 3;
const BACKGROUND = '\n\nBackground: ';

const INSTRUCTIONS = `"note" is from a software team's memory. Make it easier to find and to use, without changing what it says.

- content: the note rewritten, if "rewrite" is true, and otherwise "". Put the point first, then the reason, then what follows \
from it. Use whole sentences that are clear to a newcomer, in the note's language, and stay about as short. Keep every name, \
number, path, URL and piece of code exactly. Add no claim.
- tags: up to five short lower-case keywords that someone would search by and that "tags" lacks.
- background: if "explain" is true, one or two sentences that help a newcomer: what the things that it names are, and when \
it matters. Use only the material and common knowledge, and invent nothing about the project. Otherwise "".`;

const schema = z.object({
  content: z.string().trim().default(''),
  tags: z.array(z.string()),
  background: z.string().trim().default(''),
});

/** Numbers, code spans, paths and identifiers: what a rewrite is useless without. */
const EXACT = /`[^`\n]{1,200}`|[\w./:-]{0,100}(?:\d|[a-z][A-Z]|\w_\w|\w\/\w)[\w./:-]{0,100}/g;

const DENIAL = /\b(?:not|never|cannot)\b|n['’]t\b/i;
/** The ways in which a rewrite may keep one. */
const ANY_DENIAL = /\b(?:no|not|never|cannot|none|nothing|avoid\w*|without|instead|rather)\b|n['’]t\b/i;

export interface EnrichRequest {
  enrichTags: boolean;
  enrichStructure: boolean;
  addContext: boolean;
}

export interface Enriched extends Updated {
  method: Method;
  changed: ('content' | 'tags')[];
}

interface Proposal extends Pick<Update, 'content' | 'tags'> {
  notes: string[];
}

/** Improves a memory's wording and tags. Its history keeps what they were. */
export async function enrichMemory(
  context: MemoryEditor,
  reference: string,
  request: EnrichRequest,
): Promise<Enriched> {
  const memory = await context.require(reference);
  if (memory.status === 'deleted') {
    throw new FoveaError('conflict', `The memory ${memory.id} is deleted. Call memory_restore first.`);
  }
  const llm = llmFor(context.caller);
  const proposal = await (llm ? proposedBy(llm, memory, request) : proposedByRules(context, memory));
  const isNew = (tag: string): boolean => !memory.tags.some((held) => held.toLowerCase() === tag.toLowerCase());
  const added = request.enrichTags
    ? suggestedTags(proposal.tags ?? [])
        .filter(isNew)
        .slice(0, MOST.newTags)
    : [];
  const update = {
    content: proposal.content === memory.content ? undefined : proposal.content,
    tags: added.length > 0 ? [...memory.tags, ...added].slice(0, MAX_LABELS) : undefined,
  };
  const changed = (['content', 'tags'] as const).filter((field) => update[field] !== undefined);
  const updated = await updateMemory(context, memory.id, { ...update, enriches: memory });
  return { ...updated, method: llm ? 'llm' : 'rules', changed, notes: [...proposal.notes, ...updated.notes] };
}

async function proposedBy(llm: Llm, memory: MemoryRecord, request: EnrichRequest): Promise<Proposal> {
  const notes: string[] = [];
  const wantsText = request.enrichStructure || request.addContext;
  const mayEdit = !isTurn(memory) && memory.content.length <= MAX_REWRITTEN_LENGTH;
  if (wantsText && !mayEdit) {
    notes.push(`Its text stays as it is, because it is ${isTurn(memory) ? 'a record of what was said' : 'too long'}.`);
    if (!request.enrichTags) return { notes };
  }
  const [rewrite, explain] = [mayEdit && request.enrichStructure, mayEdit && request.addContext];
  // Other memories are not shown: their words would then survive their erasure in this one.
  const { content, tags, namespace, source, occurredAt } = memory;
  const note = excerptOf(content, MAX_REWRITTEN_LENGTH);
  const data = { note, tags, namespace, source, date: localDate(occurredAt), rewrite, explain };
  const answer = await llm.ask({ instructions: INSTRUCTIONS, data, schema });

  let text = content;
  const lost = rewrite ? lostIn(answer.content, content) : undefined;
  if (lost) notes.push(`Its wording stays, because the rewrite lost ${clip(lost, 200)}.`);
  else if (rewrite) text = answer.content;
  if (explain && isProse(answer.background) && !text.includes(BACKGROUND))
    text += BACKGROUND + clip(answer.background, MOST.background);
  return { content: text, tags: answer.tags, notes };
}

/** What a rewrite lacks that it should have kept, if anything. */
function lostIn(rewritten: string, original: string): string | undefined {
  const [before, after] = [new Set(queryTerms(original)), new Set(termsOf(rewritten))];
  const kept = [...before].filter((term) => after.has(term));
  if (!isProse(rewritten) || kept.length < before.size * MIN_WORDS_KEPT) return 'most of its words';
  if (DENIAL.test(original) && !ANY_DENIAL.test(rewritten)) return 'a negation';
  const numbers = new Set(rewritten.match(/\d+/g));
  const isKept = (part: string): boolean =>
    rewritten.includes(part) && (part.match(/\d+/g) ?? []).every((number) => numbers.has(number));
  const exact = new Set(original.match(EXACT)?.map((part) => part.replace(/^`|[`.:]+$/g, '')));
  return [...exact].filter((part) => !isKept(part)).join(', ') || undefined;
}

async function proposedByRules(context: MemoryReader & CodeAccess, { content }: MemoryRecord): Promise<Proposal> {
  const { spans } = await recogniseEntities(context, content.slice(0, MAX_REWRITTEN_LENGTH));
  return {
    tags: spans.filter(({ type }) => type === 'Technology').map(({ name }) => name),
    notes: [
      `No LLM is configured, so its text stays, and only technologies that it names can become tags. ${HOW_TO_CONFIGURE}`,
    ],
  };
}
