// Fields have no chunks and are not ranked. A few join the hits when the query is their name, or asks for fields.
import type { Chunk, CodeIndex, Place } from '../../indexer/index/code-index.js';
import type { DefinitionKind } from '../../model/code.js';
import { termsOf } from '../../retrieval/tokens.js';
import { bareName } from '../graph/fields.js';
import { comparePlaces, isTestCode } from '../graph/places.js';
import { fieldsNamed } from '../lookup/symbols.js';
import type { CodeQuery } from './query.js';
import type { Ranking } from './rank-project.js';
import type { Ranked } from './ranking.js';

export interface FieldRequest {
  query: CodeQuery;
  definitionTypes?: DefinitionKind[];
  accept(chunk: Chunk): boolean;
}

const MAX_UNASKED = 3;
/** The least score of a field that has the query's name: where it leads, and where it follows other hits. */
const SCORE = { leading: 0.8, following: 0.4 };

function chunkOf({ file, definition }: Place): Chunk {
  const { id, startLine, endLine } = definition;
  return { file, definition, id: -1 - id, startLine, endLine, vectorKey: undefined };
}

const hitOf = (chunk: Chunk, score: number): Ranked => ({ chunk, score, terms: () => ({ fieldName: score }) });

/** The fields that the query names, the most used first. */
function named(index: CodeIndex, { query: { symbol }, accept }: FieldRequest): Chunk[] {
  const fields = symbol ? fieldsNamed(index, symbol).map(chunkOf).filter(accept) : [];
  const uses = (field: Place): number => index.edges.to(field).length;
  return fields
    .filter(({ definition }) => bareName(definition.name) === bareName(symbol?.at(-1) ?? ''))
    .sort((a, b) => Number(isTestCode(a)) - Number(isTestCode(b)) || uses(b) - uses(a) || comparePlaces(a, b));
}

/** Fields by how much of the query is in their names and, for less, in their types' names and their docs. */
function byWords(index: CodeIndex, { termWeights, coverage }: Ranking, { accept }: FieldRequest): Ranked[] {
  const files = new Set<number>();
  for (const [chunk, share] of coverage.entries()) if (share > 0) files.add(index.fileIdOf(chunk));
  const total = [...termWeights.values()].reduce((sum, weight) => sum + weight, 0);
  const shareIn = (text: string): number =>
    [...new Set(termsOf(text))].reduce((sum, term) => sum + (termWeights.get(term) ?? 0), 0) / total;
  return [...files]
    .flatMap((id) => index.fileById(id) ?? [])
    .flatMap((file) => index.fields(file).map((definition) => chunkOf({ file, definition })))
    .filter(accept)
    .flatMap((chunk) => {
      const { name, qualifiedName, doc } = chunk.definition;
      if (!(shareIn(`${name} ${doc}`) > 0)) return [];
      const share = (shareIn(name) + 2 * shareIn(`${qualifiedName} ${doc}`)) / 3;
      return hitOf(chunk, SCORE.leading * Math.sqrt(share) * (isTestCode(chunk) ? 0.7 : 0.99));
    });
}

/** The ranked hits together with any fields, which never come before a definition of their name. */
export function withFields(index: CodeIndex, ranking: Ranking, request: FieldRequest): Ranked[] {
  const { ranked } = ranking;
  const { symbol = [], identifiers, literals, report } = request.query;
  if (report || literals.length > 0) return ranked;
  const fields = named(index, request);
  const isAsked = request.definitionTypes?.includes('field');
  if (fields.length === 0) return isAsked ? [...ranked, ...byWords(index, ranking, request)] : ranked;

  const name = symbol.at(-1)?.toLowerCase();
  const namesakes =
    ranked.findLastIndex(({ chunk, score }) => score >= SCORE.leading && chunk.definition.name.toLowerCase() === name) +
    1;
  // An everyday word is more often a topic than a field's name.
  const isEveryday = symbol.length === 1 && identifiers.length === 0;
  const at = Math.max(namesakes, Number(isEveryday));
  const above = ranked[at - 1];
  const score = above ? Math.max(SCORE.following, above.score) : Math.max(SCORE.leading, ranked[0]?.score ?? 0);
  const shown = isAsked ? fields : fields.slice(0, above ? 1 : MAX_UNASKED);
  return ranked.toSpliced(at, 0, ...shown.map((chunk) => hitOf(chunk, score)));
}
