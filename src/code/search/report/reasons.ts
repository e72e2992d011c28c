// What a reply says about a report besides its hits' order: why each is there, and which tests are closest.
import type { Chunk, CodeIndex, Place } from '../../../indexer/index/code-index.js';
import { callersOf } from '../../graph/neighbours.js';
import { distinctPlaces, isFile, isTestCode } from '../../graph/places.js';
import type { Ranked } from '../ranking.js';
import type { ReportCandidates } from './candidates.js';
import type { ClueKind } from './clues.js';

/** A weaker clue is one of many namesakes or neighbours, and no reason to give. */
const MIN_STRENGTH = 0.25;
const MAX_REASONS = 2;
const MAX_TESTS = 5;
const HITS_WITH_TESTS = 3;

/** The most telling first. `via` is what led to the hit. */
const PHRASES: [ClueKind, (via: string) => string][] = [
  ['namedInTitle', () => 'named in the title'],
  ['path', () => 'at a line that the report gives'],
  ['namedInProse', () => 'named in the report'],
  ['namedInCode', () => 'named in its code'],
  ['callee', (via) => `called by ${via}`],
  ['caller', (via) => `calls ${via}`],
  ['member', (via) => `a member of ${via}`],
  ['inherited', (via) => `inherited by ${via}`],
  ['tested', (via) => `exercised by ${via}`],
];

export function withReasons(ranked: readonly Ranked[], candidates: ReportCandidates): Ranked[] {
  return ranked.map((hit) => ({
    ...hit,
    reason: () => reasonFor(hit.chunk, candidates),
    line: candidates.quotations.get(hit.chunk.id)?.line,
  }));
}

function reasonFor(chunk: Chunk, { clues, quotations, precedents, matches }: ReportCandidates): string {
  const { id } = chunk.definition;
  const { message = 0, pasted = 0 } = quotations.get(chunk.id) ?? {};
  const frame = clues.frame.get(id);
  const { closest } = precedents.get(chunk.file.path) ?? {};
  const reasons = [
    frame && (frame.strength === 1 ? "the project's innermost frame" : 'in the trace'),
    message >= 0.5 && 'has the message',
    pasted >= 0.5 && 'its code is quoted',
    ...PHRASES.map(([kind, phrase]) => {
      const clue = clues[kind].get(id);
      if (!clue || clue.strength < MIN_STRENGTH) return false;
      return kind === 'path' && isFile(chunk) ? 'its file is named' : phrase(clue.via?.definition.qualifiedName ?? '');
    }),
    closest?.rank === 0 && `its file was changed by a like commit, ${closest.commit.slice(0, 7)}`,
  ].filter(Boolean);
  if (reasons.length > 0) return reasons.slice(0, MAX_REASONS).join('; ');
  if ((matches.title.body.coverage[chunk.id] ?? 0) >= 0.5) return "has the title's words";
  return (matches.whole.body.coverage[chunk.id] ?? 0) > 0
    ? 'has words of the report'
    : 'near what the report describes';
}

/** Those that call the best hits come before those that only share the report's words. */
export function closestTests(
  index: CodeIndex,
  ranked: readonly Ranked[],
  { tests, matches }: ReportCandidates,
): Place[] {
  const wordsOf = ({ file, definition }: Place): number => {
    const chunk = index.chunksOf(file).find((each) => each.definition.id === definition.id);
    return matches.whole.body.strength[chunk?.id ?? -1] ?? 0;
  };
  const calling = ranked
    .slice(0, HITS_WITH_TESTS)
    .flatMap(({ chunk }) => callersOf(index, chunk).filter((caller) => isTestCode(caller) && !isFile(caller)));
  const scored = [
    ...calling.map((test) => ({ test, score: 2 * wordsOf(test) })),
    ...tests.map((test) => ({ test, score: wordsOf(test) })),
  ];
  const ordered = scored.sort((a, b) => b.score - a.score);
  return distinctPlaces<Place>(ordered.map(({ test }) => test)).slice(0, MAX_TESTS);
}
