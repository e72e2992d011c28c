import { clip, counted, firstSentence, oneLine } from '../../common/text.js';
import { NAMESPACE_INFO } from '../../memory/core/namespaces.js';
import { passagesOf } from '../../memory/core/passages.js';
import type { TopHit } from '../../memory/search/top-hits.js';
import { originOf } from '../../model/history.js';
import { memoryDrilldownId } from '../../model/ids.js';
import type { ListedMemory } from '../../model/memory-labels.js';
import { localDate } from '../../model/times.js';
import type { ZoomLevel } from '../../model/zoom.js';
import { queryTerms, rawTokens, STOP_WORDS, termsOf } from '../../retrieval/tokens.js';
import type { GalleryHit } from '../written-gallery.js';

const LENGTHS: Record<ZoomLevel, number> = { 'ultra-wide': 100, wide: 240, normal: 500, close: 2000, macro: Infinity };
/** Looking for the matching words in a text longer than this would hold up other calls. */
const MAX_SCANNED = 20_000;

export interface MemoryHit extends ListedMemory {
  content: string;
  score: number;
}

export interface HitOptions {
  topic: string;
  level: ZoomLevel;
  summarize: boolean;
  maxContentLength?: number;
  cameraRollMode: boolean;
  galleryMode: boolean;
  explain: boolean;
}

export function shownContent(
  content: string,
  { level, summarize, maxContentLength }: Omit<HitOptions, 'topic'>,
): string {
  if (!summarize) return content;
  if (maxContentLength !== undefined) return clip(content, maxContentLength);
  const opening = content.slice(0, MAX_SCANNED);
  if (level === 'wide') return clip(firstSentence(opening), LENGTHS.wide);
  return clip(level === 'ultra-wide' ? oneLine(opening) : content, LENGTHS[level]);
}

/** The query's words that a text holds, in any form. */
function sharedWords(topic: string, text: string): string[] {
  const held = new Set(termsOf(text.slice(0, MAX_SCANNED)));
  const words = rawTokens(topic).filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  return [...new Set(words.filter((word) => queryTerms(word).some((term) => held.has(term))))];
}

/** The passage that matched, if it lies beyond what is shown. */
function excerptOf({ memory, passage: nearest = 0 }: TopHit, shown: string, topic: string): string | undefined {
  const words = rawTokens(topic.toLowerCase())
    .filter((word) => !STOP_WORDS.has(word))
    .slice(0, 20);
  const passages = passagesOf(memory.content);
  const merits = passages.map((passage, position) => {
    const lower = passage.toLowerCase();
    return words.filter((word) => lower.includes(word)).length + (position === nearest ? 1.5 : 0);
  });
  const best = merits.indexOf(Math.max(...merits));
  const passage = passages[best];
  return best > 0 && passage && !shown.includes(passage) ? passage : undefined;
}

function analysisOf({ memory, terms, recent }: TopHit, topic: string): string {
  const shared = sharedWords(topic, [...memory.tags, memory.content].join(' ')).slice(0, 6);
  const reasons = [
    (terms.meaning ?? 0) >= 0.25 && 'is close in meaning',
    shared.length > 0 && `mentions ${shared.join(', ')}`,
    terms.period !== undefined && 'is from the period asked for',
    recent && 'is among the newest',
  ].filter(Boolean);
  const purpose = NAMESPACE_INFO[memory.namespace].purpose.toLowerCase();
  return `It ${reasons.join(' and ') || 'is only loosely related'}. It is filed under ${memory.namespace}: ${purpose}.`;
}

export function roundedTerms(terms: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(terms).map(([name, value]) => [name, Math.round(value * 1000) / 1000]));
}

export function hitOf(found: TopHit, options: HitOptions): MemoryHit {
  const { memory, score, terms, fallback, recent, conflictsWith } = found;
  const content = shownContent(memory.content, options);
  const truncated = content.length < memory.content.trim().length;
  const showsExcerpt = truncated && options.level !== 'ultra-wide' && options.level !== 'wide';
  const excerpt = showsExcerpt ? excerptOf(found, content, options.topic) : undefined;
  return {
    ...memory,
    origin: originOf(memory),
    content,
    score,
    drilldownID: options.cameraRollMode ? memoryDrilldownId(memory.id) : undefined,
    truncated: truncated || undefined,
    excerpt: excerpt && clip(excerpt, options.maxContentLength ?? Infinity),
    fallback,
    recent,
    conflictsWith,
    explain: options.explain ? roundedTerms(terms) : undefined,
    analysis: options.galleryMode ? analysisOf(found, options.topic) : undefined,
  };
}

export function galleryHitOf(
  { id, drilldownID, occurredAt, excerpt, content, analysis }: MemoryHit,
  whole = content,
): GalleryHit {
  return { name: drilldownID ?? id, text: `(${localDate(occurredAt)}) ${excerpt ?? whole}`, known: analysis ?? '' };
}

/** How the hits relate, and an order to read them in. */
export function overviewOf(hits: readonly MemoryHit[]): string {
  const byTime = hits.toSorted((a, b) => Date.parse(a.occurredAt) - Date.parse(b.occurredAt));
  const [first, last] = [byTime[0], byTime.at(-1)];
  if (!first || !last) return 'There is nothing to relate.';
  const tally = (values: string[]): [string, number][] =>
    [...new Set(values)]
      .map((value): [string, number] => [value, values.filter((other) => other === value).length])
      .sort((a, b) => b[1] - a[1]);
  const kinds = tally(hits.map(({ namespace }) => namespace)).map(([namespace, count]) => `${count} in ${namespace}`);
  const commonTags = tally(hits.flatMap(({ tags }) => tags.slice(0, 10))).filter(([, count]) => count > 1);
  const [from, to] = [localDate(first.occurredAt), localDate(last.occurredAt)];
  const order = byTime.filter((hit) => hits.indexOf(hit) < 8).map(({ drilldownID, id }) => drilldownID ?? id);
  return [
    `${counted(hits.length, 'memory', 'memories')} from ${from === to ? from : `${from} to ${to}`}: ${kinds.join(', ')}.`,
    commonTags.length > 0 &&
      `Tags they share: ${commonTags
        .slice(0, 5)
        .map(([tag]) => clip(oneLine(tag), 40))
        .join(', ')}.`,
    hits.length > 1 && `Read the best oldest first, since a later one may revise an earlier: ${order.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
