// Finds what a memory speaks of in a whole file or class, and whether that has changed.

import { isCallable } from '../../code/graph/places.js';
import type { CodeVersion, Focus } from '../../model/anchor.js';
import type { MemoryRecord } from '../../model/memory.js';
import { termsOf, wordsOf } from '../../retrieval/tokens.js';
import { asksForAdditions, asksForUpkeep, deniedTerms, isOfEach, isRule, subjectTerms } from './claims.js';
import { type Part, type Parts, shortHash } from './parts.js';

const WIDE_KINDS = new Set(['class', 'interface', 'enum', 'module', 'section']);
/** A memory that fits more parts than this equally well is about none of them. */
const MAX_PARTS = 8;
const MAX_TERMS = 16;
const SHARE_OF_BEST = 0.7;
/** A part of long code must have this share of the memory's words, since it has a few by chance. */
const MIN_COVERAGE = 0.3;
/** Up to this many statements, a memory that singles out nothing speaks of them all. */
const SHORT = 30;
/** Longer code is judged by a sample of its statements, of which this share may change. */
const SAMPLE = { size: 48, spare: 1 / 3 };

export type Claim = Pick<MemoryRecord, 'content' | 'namespace'>;
type Subject = Pick<CodeVersion, 'path' | 'symbol' | 'isFolder'>;

const isWide = ({ symbol }: Subject): boolean => !symbol || WIDE_KINDS.has(symbol.kind);

/** Otherwise any change to the code counts. */
export const needsFocus = (subject: Subject, { content }: Claim): boolean =>
  !subject.isFolder && (isWide(subject) || asksForAdditions(content));

/** It changes with whatever a focus is worked out from. */
export const claimHash = ({ content, namespace }: Claim): string => shortHash(`${namespace === 'patterns'} ${content}`);

const nameTerms = ({ owner }: Part): string[] => wordsOf(owner?.definition.name ?? '').flatMap(termsOf);
const isValue = ({ owner }: Part): boolean => ['constant', 'variable'].includes(owner?.definition.kind ?? '');
const hashesOf = (parts: readonly Part[]): string[] => parts.map(({ hash }) => hash);
const holds = ({ statements }: Parts, term: string): boolean => statements.some(({ terms }) => terms.has(term));

/** The parts that share the most and rarest words with a memory, and those that it names. */
function partsSpokenOf(parts: readonly Part[], terms: readonly string[], isShort: boolean): Part[] {
  const weightOf = (term: string): number =>
    Math.log(1 + parts.length / (parts.filter((part) => part.terms.has(term)).length || 1));
  const weights = new Map(terms.map((term) => [term, weightOf(term)]));
  const scored = parts.flatMap((part) => {
    const shared = terms.filter((term) => part.terms.has(term));
    const name = shared.length > 0 ? nameTerms(part) : [];
    const isNamed = name.length > 0 && name.every((term) => shared.includes(term));
    if (shared.length === 0 || (!isShort && !isNamed && shared.length < terms.length * MIN_COVERAGE)) return [];
    const weight = shared.reduce((sum, term) => sum + (weights.get(term) ?? 0) * (name.includes(term) ? 2 : 1), 0);
    // A long function has more words by chance.
    return { part, isNamed, score: weight / Math.log(20 + part.terms.size) };
  });
  const bar = scored.reduce((best, { score }) => Math.max(best, score), 0) * SHARE_OF_BEST;
  const best = scored.filter(({ score }) => score >= bar);
  const named = scored.filter(({ score, isNamed }) => isNamed && score >= bar / 2);
  const chosen = [[...new Set([...best, ...named])], best].find(({ length }) => length <= MAX_PARTS) ?? [];
  return chosen.map(({ part }) => part);
}

export function focusOf(claim: Claim, subject: Subject, parts: Parts): Focus {
  const { path, symbol } = subject;
  const { content, namespace } = claim;
  const { functions, statements } = parts;
  const own = new Set(termsOf(symbol?.name ?? path.replace(/^.*\//, '')));
  const terms = subjectTerms(content.replaceAll(path, ' ')).filter((term) => !own.has(term));
  const isShort = statements.length <= SHORT;
  const lacks = deniedTerms(content).filter((term) => !own.has(term) && !holds(parts, term));
  const common = { of: claimHash(claim), lacks: lacks.slice(0, MAX_TERMS), isOfEach: isOfEach(content) || undefined };

  const sample = hashesOf(statements).sort().slice(0, SAMPLE.size);
  // Each copy of a part counts, so that another cannot stand in for one that changed.
  const withCopies = (chosen: readonly Part[]): string[] =>
    hashesOf([...functions, ...statements])
      .filter((hash) => chosen.some((part) => part.hash === hash))
      .slice(0, SAMPLE.size);

  if (!isWide(subject)) return { ...common, isRule: true, parts: sample, within: [] };
  if (namespace === 'patterns' || isRule(content)) {
    // Statements alone, since obeying a rule may add to a function.
    const spoken = asksForUpkeep(content) ? [] : partsSpokenOf(statements, terms, isShort);
    const sure = spoken.filter((part) => terms.filter((term) => part.terms.has(term)).length > 1);
    return { ...common, isRule: true, parts: withCopies(sure), within: ownersOf(spoken) };
  }
  const loose = statements.filter(({ owner }) => !owner || !isCallable(owner));
  const spoken = partsSpokenOf([...functions, ...loose], terms, isShort);
  // The items of a list or table belong to its name.
  const items = loose.filter((part) => isValue(part) && spoken.some(({ owner }) => owner === part.owner));
  if (spoken.length + lacks.length > 0)
    return { ...common, parts: withCopies([...spoken, ...items]), within: ownersOf(spoken) };
  return {
    ...common,
    parts: sample,
    within: [],
    spare: isShort ? undefined : Math.floor(sample.length * SAMPLE.spare),
  };
}

function ownersOf(parts: readonly Part[]): string[] {
  return [...new Set(parts.flatMap(({ owner }) => owner?.definition.qualifiedName ?? []))];
}

/** Whether a definition is, holds or is inside one that a memory singles out. */
export function singlesOut({ within }: Focus, qualifiedName: string): boolean {
  const isIn = (inner: string, outer: string): boolean =>
    inner.startsWith(`${outer}.`) || inner.startsWith(`${outer} > `);
  return within.some((name) => name === qualifiedName || isIn(name, qualifiedName) || isIn(qualifiedName, name));
}

/** Whether what a memory spoke of is still there. What was added does not count, unless the memory denied it. */
export function isIntact({ parts, lacks, spare = 0 }: Focus, now: Parts): boolean {
  const missing = [...parts];
  for (const { hash } of [...now.functions, ...now.statements]) {
    const at = missing.indexOf(hash);
    if (at >= 0) missing.splice(at, 1);
  }
  return missing.length <= spare && !lacks.some((term) => holds(now, term));
}
