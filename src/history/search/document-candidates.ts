import type { ChunkId } from '../../indexer/index/code-index.js';
import { BM25 } from '../../memory/core/memory-index.js';
import type { DocumentKind, Passage } from '../../model/history.js';
import { highest } from '../../retrieval/best.js';
import { statesReason } from '../commits/message.js';
import type { History } from '../history.js';
import type { Candidate } from './finding.js';
import type { HistoryQuery } from './query.js';

const PER_NAME = 3;
const MERIT: Record<DocumentKind, number> = { decision: 1, guide: 0.9, instructions: 0.9, manual: 0.6 };
/** A passage that gives a reason is shown rather than a neighbour that fits a little better. */
const REASON_BONUS = 1.2;
const METADATA = /^[\s>*|_-]*(?:status|date|deciders?|authors?|supersedes|tags)\b[\s*]*[:|].*$/gim;
const MIN_WORDS = 4;

export interface DocumentRequest {
  count: number;
  kinds: readonly DocumentKind[];
  vector?: Float32Array;
}

/** The best passage of each document that is close to a query in words or meaning, or names what it names. */
export async function documentCandidates(
  history: History,
  query: HistoryQuery,
  request: DocumentRequest,
): Promise<Candidate[]> {
  const { project, documents } = history;
  const { index } = project;
  const { count, kinds, vector } = request;
  const meritOf = (id: ChunkId): number => {
    const kind = documents.kindOf(index.fileIdOf(id));
    return kind && kinds.includes(kind) ? MERIT[kind] : 0;
  };
  const { docs, strength } = index.postings.body.match(query.terms, BM25, query.weights);
  const byWords = highest(docs.filter(meritOf), count, (id) => (strength[id] as number) * meritOf(id));
  const byMeaning = vector ? index.nearest(vector, count, (id) => meritOf(id) > 0).slice(0, count) : [];
  const named = query.named.flatMap((place) =>
    documents.about(place, PER_NAME, kinds).map((passage) => ({ place, passage })),
  );
  const byName = named.flatMap(({ passage: { path, startLine } }) => {
    const file = index.file(path);
    return (
      (file &&
        index.chunksOf(file).findLast((chunk) => chunk.startLine <= startLine && startLine <= chunk.endLine)?.id) ??
      []
    );
  });
  const chunks = [...new Set([...byName.filter(meritOf), ...byWords, ...byMeaning])].flatMap(
    (id) => index.chunk(id) ?? [],
  );
  const keys = chunks.flatMap(({ vectorKey }) => vectorKey ?? []);
  const cosines = vector && keys.length > 0 ? await project.similarities(vector, keys) : undefined;

  return chunks.flatMap((chunk) => {
    const passages = documents.passagesIn(chunk).filter(saysSomething);
    const candidates = passages.map((passage) => ({
      passage,
      fit: query.fit(`${passage.title}\n${passage.text}`),
      about: named.find((each) => each.passage.path === passage.path && each.passage.startLine === passage.startLine)
        ?.place,
      cosine: cosines?.get(chunk.vectorKey ?? ''),
    }));
    return highest(
      candidates,
      1,
      ({ fit, passage }) => (fit.strength + 0.01) * (statesReason(passage.text) ? REASON_BONUS : 1),
    );
  });
}

/** A record's title matches all its sections, that with only its status and date too. */
function saysSomething({ text, title }: Passage): boolean {
  return !/> status$/i.test(title) && text.replace(METADATA, '').trim().split(/\s+/).length >= MIN_WORDS;
}
