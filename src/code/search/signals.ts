// What is measured about a query, a file and a definition. weights.ts says how much each measure counts.
import type { Chunk } from '../../indexer/index/code-index.js';

/** 1 for a file of that role, unless the query asks for such files. */
export interface RoleSignals {
  test: number;
  prose: number;
  /** Examples, data and generated code. */
  peripheral: number;
}

export interface DefinitionSignals extends RoleSignals {
  /** The cosine of its vector with the query's. */
  meaning: number;
  /** The same, scaled by how little of the query any definition's words cover. */
  meaningAlone: number;
  /** The same cosine if the query asks for a change. It then describes what the code does not do yet. */
  meaningOfChange: number;
  /** BM25 of its text. */
  words: number;
  /** Near 1 when it holds every word of the query. */
  allWords: number;
  /** The query's words and its name's words are the same. */
  name: number;
  /** The query is its name, its address, or the path of the file that it opens: 1, or 0.5 in another letter case. */
  exactName: number;
  /** The query has its name among other words. */
  mentioned: number;
  /** It holds text that the query quotes among other words. */
  quoted: number;
  /** It is a function, and grows with its length: more lines do more of what gets asked about. */
  behaviour: number;
  isFunction: number;
  /** It is a function of a line or two. Such a one is little but its name, which makes its cosine high. */
  trivial: number;
  /** How much of the query its file's path holds. */
  path: number;
  /** BM25 of its whole file, and the size of that file, which discounts it. */
  fileWords: number;
  fileSize: number;
}

export interface FileSignals extends RoleSignals {
  /** The mean cosine of its three closest definitions. */
  meaning: number;
  words: number;
  /** How much of its name, and of its folder's, the query has. */
  fileName: number;
  folder: number;
  /** The best match among its definitions' texts, their signatures and doc comments, and their names. */
  bestText: number;
  bestHead: number;
  bestName: number;
  /** It defines the name asked for, weighed by that definition's size and uses. */
  exactName: number;
  /** How many of its definitions are candidates, and what share of them. */
  matches: number;
  focus: number;
  /** How many of its definitions are used. */
  used: number;
}

/** Whether a query is about a topic, which whole files answer, or about one piece of behaviour. */
export interface TopicSignals {
  base: number;
  length: number;
  isSymbol: number;
  asksHow: number;
  asksForChange: number;
  /** It has articles or conditions, as a description of behaviour does. */
  isSentence: number;
  listsThings: number;
  nouns: number;
  bestFileWords: number;
  /** A digest is mostly nouns, so a topic comes closer to one than a description of behaviour does. */
  bestMeaning: number;
}

/** Whether the project has anything on the query at all. */
export interface MatchSignals {
  base: number;
  bestMeaning: number;
  bestCoverage: number;
  /** The share of the query's terms that occur in the project. */
  knownTerms: number;
  /** The more there is, the better the matches that come by chance. */
  projectSize: number;
}

export interface MeasuredChunk {
  chunk: Chunk;
  signals: DefinitionSignals;
}

export interface MeasuredFile {
  signals: FileSignals;
  chunks: MeasuredChunk[];
}

export interface Measured {
  mode: 'hybrid' | 'keyword';
  topic: TopicSignals;
  match: MatchSignals;
  files: MeasuredFile[];
}
