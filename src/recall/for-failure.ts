// What is known about the error of a command that failed.

import { sentencesIn } from '../common/prose.js';
import { COMMIT_BM25 } from '../history/commits/commit-log.js';
import type { History } from '../history/history.js';
import { listed, messageText } from '../history/search/finding.js';
import { memoryFilter } from '../memory/core/criteria.js';
import { BM25 } from '../memory/core/memory-index.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import { isTurn, type MemoryFacts, type MemoryRecord } from '../model/memory.js';
import type { ListedMemory } from '../model/memory-labels.js';
import { highest } from '../retrieval/best.js';
import { ErrorText, tellsOfTrouble } from './error-match.js';
import { savedMemories } from './for-prompt.js';

const MAX_SHOWN = 3;
const POOL = 12;
/** An error that more commits or passages than this quote is an everyday one, and none of them explains it. */
const MAX_QUOTING = 3;
const EXPLAINS = /\b(?:because|caused by|due to|means|happens when|the (?:fix|cause) (?:is|was)|root cause)\b/i;

/** From the sentence that quotes the error, since a hook shows only the start of a text. */
function excerptOf(text: string, error: ErrorText): string | undefined {
  const sentences = sentencesIn(text);
  const at = sentences.findIndex((sentence) => error.isQuotedIn(sentence));
  return at < 0 ? undefined : sentences.slice(at, at + 3).join(' ');
}

function recordsLike(
  context: MemorySearcher,
  error: ErrorText,
  only: (facts: MemoryFacts) => boolean,
): Promise<MemoryRecord[]> {
  return context.read(context.index.matchWords(error.terms, POOL, memoryFilter(context, { only })).best);
}

async function savedAbout(context: MemorySearcher, error: ErrorText): Promise<ListedMemory[]> {
  const byWords = await recordsLike(context, error, (facts) => !isTurn(facts));
  const sure = byWords.filter(
    ({ content }) => error.isQuotedIn(content) || (tellsOfTrouble(content) && error.sharesNameWith(content)),
  );
  if (sure.length > 0) return sure.map((record) => context.present(record));
  // The model is asked only if a memory that shares a word could pass.
  if (!byWords.some(({ content }) => tellsOfTrouble(content))) return [];
  return (await savedMemories(context, error.message.replace(/\bOR\b/g, 'or')))
    .filter(({ content = '' }) => tellsOfTrouble(content))
    .slice(0, 1);
}

/** How the agent explained it in another conversation. */
async function turnsAbout(context: MemorySearcher, error: ErrorText, sessionId?: string): Promise<ListedMemory[]> {
  const turns = await recordsLike(
    context,
    error,
    (facts) => isTurn(facts) && facts.role === 'assistant' && facts.sessionId !== sessionId,
  );
  return turns.flatMap((turn) => {
    const content = excerptOf(turn.content, error);
    return content && EXPLAINS.test(content) ? { ...context.present(turn), content } : [];
  });
}

function commitsAbout({ commits }: History, error: ErrorText): ListedMemory[] {
  const { log } = commits;
  const { docs, strength } = log.keywords.match(error.terms, COMMIT_BM25);
  const quoting = highest(docs, POOL, (number) => strength[number] ?? 0)
    .filter((number) => commits.isVisible(number))
    .map((number) => log.read(number))
    .filter((commit) => error.isQuotedIn(messageText(commit)));
  return (quoting.length > MAX_QUOTING ? [] : quoting).flatMap((commit) => {
    const { kind, revertedBy, subject, body } = commit;
    if (kind !== 'reasoned' || revertedBy || !tellsOfTrouble(messageText(commit))) return [];
    return listed({ commit }, `${subject} — ${excerptOf(body, error) ?? body}`);
  });
}

function passagesAbout({ project: { index }, documents }: History, error: ErrorText): ListedMemory[] {
  const { docs, strength } = index.postings.body.match(error.terms, BM25);
  const shown = docs.filter((id) => (documents.kindOf(index.fileIdOf(id)) ?? 'instructions') !== 'instructions');
  const quoting = highest(shown, POOL, (id) => strength[id] ?? 0)
    .flatMap((id) => index.chunk(id) ?? [])
    .flatMap(
      (chunk) => documents.passagesIn(chunk).find(({ title, text }) => error.isQuotedIn(`${title}\n${text}`)) ?? [],
    );
  return (quoting.length > MAX_QUOTING ? [] : quoting).flatMap((passage) => {
    const { status, kind, title, text, path } = passage;
    const isAdvice =
      kind !== 'manual' || /troubleshoot|faq|known.?(?:issue|problem)|runbook|error/i.test(`${path} ${title}`);
    return !status && isAdvice && tellsOfTrouble(`${title} ${text}`)
      ? listed({ passage }, `${title}: ${excerptOf(text, error) ?? text}`)
      : [];
  });
}

/** Saved memories, then at most one each of a document, a commit and an old conversation. */
export async function memoriesForFailure(
  lines: readonly string[],
  { context, history, sessionId }: { context: MemorySearcher; history?: History; sessionId?: string },
): Promise<ListedMemory[]> {
  const error = new ErrorText(lines);
  if (error.terms.length === 0) return [];
  const [saved, turns] = await Promise.all([savedAbout(context, error), turnsAbout(context, error, sessionId)]);
  const derived = history ? [passagesAbout(history, error), commitsAbout(history, error)] : [];
  return [...saved, ...[...derived, turns].flatMap((found) => found.slice(0, 1))].slice(0, MAX_SHOWN);
}
