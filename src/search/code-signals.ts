import { posix } from 'node:path';
import { type Evidence, placesNamed } from './code-evidence.js';
import type { Chunk, CodeIndex, Place } from './code-index.js';
import type { CodeQuery } from './code-query.js';
import type { Signals } from './code-weights.js';
import { tokenOf, wordsOf } from './tokens.js';

export interface SignalSources {
  index: CodeIndex;
  query: CodeQuery;
  evidence: Evidence;
  /** Cosines with the query, by vector key. */
  similarities: ReadonlyMap<string, number> | undefined;
  /** How many edges lead to a definition. */
  usesOf(place: Place): number;
}

export interface Candidate {
  chunk: Chunk;
  signals: Signals;
  hasVector: boolean;
}

const TYPE_KINDS = new Set(['class', 'interface', 'enum', 'type']);

/** Measures each chunk against the query. */
export function measure(
  chunks: readonly Chunk[],
  { index, query, evidence, similarities, usesOf }: SignalSources,
): Candidate[] {
  const at = (values: Float32Array, id: number): number => values[id] ?? 0;
  const similarityOf = ({ vectorKey }: Chunk): number | undefined =>
    vectorKey ? similarities?.get(vectorKey) : undefined;
  const exact = new Set(query.symbol ? placesNamed(index, query.symbol) : []);
  const terms = new Set(query.terms);
  const covered = (name: string): number => {
    const words = wordsOf(name);
    return words.filter((word) => tokenOf(word).terms.some((term) => terms.has(term))).length / (words.length || 1);
  };
  return chunks.map((chunk) => {
    const { id, file, definition } = chunk;
    const similarity = similarityOf(chunk);
    const signals: Signals = {
      meaning: similarity ?? 0,
      body: at(evidence.body.strength, id),
      coverage: at(evidence.body.coverage, id),
      name: at(evidence.name.coverage, id),
      head: at(evidence.head.coverage, id),
      fileBody: at(evidence.fileBody, file.id),
      fileNames: at(evidence.fileNames, file.id),
      fileName: covered(posix.basename(file.path).replace(/(?<=.)\..*/, '')),
      path: at(evidence.path.coverage, file.id),
      exactName: exact.has(chunk) ? (definition.name === query.symbol?.at(-1) ? 1 : 0.5) : 0,
      type: Number(TYPE_KINDS.has(definition.kind)),
      topLevelCode: Number(definition.parent < 0),
      size: Math.log1p(Math.min(100, definition.endLine - definition.startLine)) / 4,
      used: Math.log1p(usesOf(chunk)) / 4,
      notSource: Number(
        file.role !== 'source' &&
          !(file.role === 'test' && query.wantsTests) &&
          !(file.role === 'prose' && query.wantsProse),
      ),
    };
    return { chunk, signals, hasVector: similarity !== undefined };
  });
}
