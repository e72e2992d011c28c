import { oneLine } from '../../common/text.js';
import type { Place } from '../../indexer/index/code-index.js';
import { passagesOf } from '../../memory/core/passages.js';
import type { Commit, Passage } from '../../model/history.js';
import type { ListedMemory } from '../../model/memory-labels.js';
import { highest } from '../../retrieval/best.js';
import type { Fit, HistoryQuery } from './query.js';

const OPENING_BONUS = 1.5;

export type Source = { commit: Commit } | { passage: Passage };

/** A commit or a passage that may answer a query. */
export type Candidate = Source & {
  fit: Fit;
  /** Code that the query names, and that this changed or names too. */
  about?: Place;
  cosine?: number;
};

export type Finding = Candidate & {
  /** On the scale of a memory's. */
  score: number;
  terms: Record<string, number>;
};

export const timeOf = (source: Source): number =>
  Date.parse('commit' in source ? source.commit.date : source.passage.date);

export const messageText = ({ subject, body }: Commit): string => `${subject}\n\n${body}`.trim();

/** False for a commit that was reverted, and for a decision that was replaced. */
export const holds = (source: Source): boolean =>
  !('commit' in source ? source.commit.revertedBy : source.passage.status);

/** The part of a message's body that fits a query best. Without a query, that is the first. */
export function bestPartOf({ body }: Commit, query?: HistoryQuery): string {
  const parts = passagesOf(body);
  // The opening usually gives the reason, so a later part has to fit clearly better.
  const meritOf = (part: string): number => (query?.fit(part).strength ?? 0) * (part === parts[0] ? OPENING_BONUS : 1);
  return (parts.length > 1 ? highest(parts, 1, meritOf) : parts)[0] ?? '';
}

/** A message's subject and its best part, on one line. */
export function gistOf(commit: Commit, query?: HistoryQuery): string {
  const best = bestPartOf(commit, query);
  return best ? `${commit.subject} — ${commit.body.startsWith(best) ? '' : '… '}${oneLine(best)}` : commit.subject;
}

/** In the form of a memory, so that lists, hooks and templates can show it among them. */
export function listed(source: Source, content?: string): ListedMemory & { content: string } {
  const at = new Date(timeOf(source)).toISOString();
  const common = {
    domain: 'project' as const,
    importance: 'medium' as const,
    tags: [],
    entities: [],
    context: [],
    anchors: [],
    createdAt: at,
    updatedAt: at,
    occurredAt: at,
  };
  if ('commit' in source) {
    const { commit, drilldownID, author, kind, revertedBy } = source.commit;
    return {
      id: drilldownID,
      drilldownID,
      origin: 'commit',
      content: content ?? messageText(source.commit),
      namespace: kind === 'reasoned' ? 'decisions' : 'progress',
      memoryType: 'episodic',
      status: revertedBy ? 'superseded' : 'active',
      outdated: revertedBy && `reverted by ${revertedBy}`,
      commit,
      author,
      ...common,
    };
  }
  const { id, drilldownID, path, startLine, title, text, kind, status } = source.passage;
  return {
    id,
    drilldownID,
    origin: 'document',
    content: content ?? `${title}\n${text}`,
    namespace: kind === 'decision' ? 'decisions' : kind === 'manual' ? 'context' : 'patterns',
    memoryType: 'semantic',
    status: status ? 'superseded' : 'active',
    outdated: status,
    path,
    source: `${path}:${startLine}`,
    ...common,
  };
}
