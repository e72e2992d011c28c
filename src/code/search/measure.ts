import { posix } from 'node:path';
import { pushTo } from '../../common/collections.js';
import type { Chunk, ChunkId, CodeIndex, FileId, IndexedFile } from '../../indexer/index/code-index.js';
import { tokenOf, wordsOf } from '../../retrieval/tokens.js';
import { placesNamed } from '../lookup/symbols.js';
import type { KeywordEvidence } from './evidence.js';
import type { CodeQuery } from './query.js';
import type { FileSignals, Measured, MeasuredChunk, MeasuredFile, RoleSignals, TopicSignals } from './signals.js';

export interface SignalSources {
  index: CodeIndex;
  query: CodeQuery;
  evidence: KeywordEvidence;
  /** Cosines with the query, by vector key. Absent when searching by keyword alone. */
  similarities: ReadonlyMap<string, number> | undefined;
  /** The chunks that hold the query's hints. */
  hinted: ReadonlySet<ChunkId>;
}

/** In chunks. The effect of size levels off, and is not extrapolated. */
const LARGEST_FITTED_PROJECT = 5000;
const CALLABLE = new Set(['function', 'method', 'constructor']);
/** Such a file is known by its folder's name. */
const ENTRY_FILE = /^(?:index|mod|init|__init__|main|lib)$/;
const SENTENCE_WORD = /\b(?:the|an?|its?|if|when|unless|until|not?|before|after|instead|without|but|only)\b/i;
const NOUN_ENDING = /(?:ing|ion|ment|er|or|ity)s?$/;

const at = (values: Float32Array, id: number): number => values[id] ?? 0;
const largest = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((most, item) => Math.max(most, value(item)), 0);

/** Measures the candidate chunks, and their files, against the query. */
export function measure(chunks: readonly Chunk[], sources: SignalSources): Measured {
  const { index, query, evidence, similarities } = sources;
  const bestCoverage = largest(chunks, ({ id }) => at(evidence.body.coverage, id));
  const meter = new Meter(sources, bestCoverage);
  const byFile = new Map<FileId, Chunk[]>();
  for (const chunk of chunks) pushTo(byFile, chunk.file.id, chunk);
  const files = [...byFile.values()].map((own) => meter.file((own[0] as Chunk).file, own));
  const known = query.terms.filter((term) => index.postings.body.has(term));
  const bestMeaning = largest(chunks, (chunk) => meter.meaningOf(chunk));
  return {
    mode: similarities ? 'hybrid' : 'keyword',
    topic: topicSignals(
      query,
      largest(files, ({ signals }) => signals.words),
      bestMeaning,
    ),
    match: {
      base: 1,
      bestMeaning,
      bestCoverage,
      knownTerms: known.length / (query.terms.length || 1),
      projectSize: Math.log1p(Math.min(index.postings.body.size, LARGEST_FITTED_PROJECT)) / 8,
    },
    files,
  };
}

function topicSignals(
  { text, words, symbol, asksForChange }: CodeQuery,
  bestFileWords: number,
  bestMeaning: number,
): TopicSignals {
  return {
    base: 1,
    length: Math.log1p(words.length),
    isSymbol: Number(symbol !== undefined),
    asksHow: Number(/^how\b/i.test(text)),
    asksForChange: Number(asksForChange),
    isSentence: Number(SENTENCE_WORD.test(text)),
    listsThings: Number(/\band\b/i.test(text)),
    nouns: words.filter((word) => NOUN_ENDING.test(word)).length / (words.length || 1),
    bestFileWords,
    bestMeaning,
  };
}

class Meter {
  private readonly exact: ReadonlySet<ChunkId>;
  private readonly addressed: ReadonlySet<ChunkId>;
  private readonly joinedWords: string;
  private readonly askedWords = new Map<string, number>();

  constructor(
    private readonly sources: SignalSources,
    private readonly bestCoverage: number,
  ) {
    const { index, query, evidence } = sources;
    this.addressed = new Set(evidence.addressed.map(({ id }) => id));
    this.exact = new Set(query.symbol ? placesNamed(index, query.symbol).map(({ id }) => id) : []);
    this.joinedWords = query.words.join('');
  }

  meaningOf({ id, vectorKey = '' }: Chunk): number {
    const { similarities, evidence } = this.sources;
    // A chunk that has no vector yet is given the cosine that its words would lead one to expect.
    return similarities ? (similarities.get(vectorKey) ?? 0.1 + 0.5 * at(evidence.body.strength, id)) : 0;
  }

  file(file: IndexedFile, own: readonly Chunk[]): MeasuredFile {
    const { index, query, evidence } = this.sources;
    const role = {
      test: Number(file.role === 'test' && !query.wantsTests),
      prose: Number(file.role === 'prose' && !query.wantsProse),
      peripheral: Number(file.role === 'example' || file.role === 'generated' || file.role === 'data'),
    };
    const chunks = own.map((chunk) => this.chunk(chunk, role));
    const closest = chunks
      .map(({ signals }) => signals.meaning)
      .sort((a, b) => b - a)
      .slice(0, 3);
    const stem = posix.basename(file.path).replace(/(?<=.)\..*/, '');
    const folder = file.path.split('/').at(-2) ?? '';
    const signals: FileSignals = {
      meaning: closest.reduce((sum, cosine) => sum + cosine, 0) / closest.length,
      words: at(evidence.fileBody, file.id),
      fileName: this.shareAsked(folder && ENTRY_FILE.test(stem) ? folder : stem),
      folder: this.shareAsked(folder),
      bestText: largest(chunks, ({ signals }) => signals.words),
      bestHead: largest(own, ({ id }) => at(evidence.head.strength, id)),
      bestName: largest(chunks, ({ signals }) => Math.sqrt(signals.name)),
      exactName: largest(
        chunks,
        ({ chunk, signals }) =>
          signals.exactName && signals.exactName * (Math.log1p(index.edges.countTo(chunk)) / 4 + lengthOf(chunk)),
      ),
      matches: Math.log1p(own.length) / 3,
      focus: own.length / file.chunkCount,
      used: Math.log1p(index.edges.usedDefinitions(file.path)) / 3,
      ...role,
    };
    return { signals, chunks };
  }

  private chunk(chunk: Chunk, role: RoleSignals): MeasuredChunk {
    const { query, evidence } = this.sources;
    const { id, file, definition } = chunk;
    const meaning = this.meaningOf(chunk);
    const nameCoverage = at(evidence.name.coverage, id);
    const isSameCase = definition.name === query.symbol?.at(-1) || definition.name === query.symbol?.join('.');
    const isFunction = Number(CALLABLE.has(definition.kind));
    const signals = {
      meaning,
      meaningAlone: meaning * (1 - this.bestCoverage),
      meaningOfChange: query.asksForChange ? meaning : 0,
      words: at(evidence.body.strength, id),
      allWords: at(evidence.body.coverage, id) ** 2,
      name: nameCoverage && (nameCoverage * this.shareAsked(definition.name)) ** 2,
      exactName: this.addressed.has(id) ? 1 : this.exact.has(id) ? (isSameCase ? 1 : 0.5) : 0,
      mentioned: Number(!query.symbol && query.identifiers.includes(definition.name)),
      quoted: Number(this.sources.hinted.has(id)),
      behaviour: isFunction * (1 + lengthOf(chunk)),
      isFunction,
      trivial: isFunction * Math.exp((definition.startLine - definition.endLine) / 4),
      path: at(evidence.path.coverage, file.id),
      fileWords: at(evidence.fileBody, file.id),
      fileSize: Math.log1p(file.termCount) / 5,
      ...role,
    };
    return { chunk, signals };
  }

  /** How many of a name's words the query has, counting abbreviations such as `auth` for most of one. */
  private shareAsked(name: string): number {
    const words = wordsOf(name);
    return words.reduce((sum, word) => sum + this.asked(word), 0) / (words.length || 1);
  }

  private asked(word: string): number {
    let degree = this.askedWords.get(word);
    if (degree === undefined) {
      const { terms, words } = this.sources.query;
      const isAbbreviation = (other: string): boolean =>
        Math.min(word.length, other.length) >= 3 && (other.startsWith(word) || word.startsWith(other));
      const isAsked =
        terms.includes(tokenOf(word).terms[0] ?? word) || (word.length > 4 && this.joinedWords.includes(word));
      degree = isAsked ? 1 : words.some(isAbbreviation) ? 0.7 : 0;
      this.askedWords.set(word, degree);
    }
    return degree;
  }
}

function lengthOf({ definition }: Chunk): number {
  return Math.log1p(Math.min(200, definition.endLine - definition.startLine)) / 4;
}
