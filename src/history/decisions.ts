// What past conversations settled about a task. The turn most like a task only states the problem: the outcome comes
// later, often in other words, and a later conversation may have changed it.

import { oneLine } from '../common/text.js';
import { memoryFilter } from '../memory/core/criteria.js';
import type { Accept } from '../memory/core/memory-index.js';
import { passagesOf } from '../memory/core/passages.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import { hybridSearch, type ScoredMatch } from '../memory/search/hybrid.js';
import { isTurn, type MemoryFacts, type MemoryRecord } from '../model/memory.js';
import { highest } from '../retrieval/best.js';
import { queryTerms, termsOf } from '../retrieval/tokens.js';
import { rarityOf } from './rarity.js';
import { firmnessOf, speaksOfChange } from './wording.js';

const GOOD = { score: 0.45, meaning: 0.42, byWordsAlone: 0.6 };
/** Of a later conversation, against what the earlier one settled. */
const SAME_TOPIC = { score: 0.45, meaning: 0.42, byWordsAlone: 0.4 };
const NEARLY_THE_SAME = 0.75;
const MAX_REVISIONS = 2;
/** How many turns after a match may still be about it. */
const REACH = 20;
const SHARE_OF_BEST = 0.85;
const MIN_SHARED_WORDS = 1.5;
const MAX_TERMS = 64;
const MAX_PASSAGES = 2;
const MAX_SCANNED = 6000;
const MIN_WORDS = 6;
const MIN_ON_TOPIC = 2;

const REVISITED = 'a later conversation, above, may have changed this';

const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
export interface Decision {
  turn: MemoryRecord;
  /** The part of the turn that settles something. */
  text: string;
  /** How well the conversation fits the task. */
  score: number;
  /** Set if a later conversation came back to this. */
  outdated?: string;
}

function reaches({ score, terms: { meaning } }: ScoredMatch, bar: typeof GOOD): boolean {
  return meaning === undefined ? score >= bar.byWordsAlone : score >= bar.score && meaning >= bar.meaning;
}

function turnsFrom(context: MemorySearcher, turn: MemoryFacts, before: number): MemoryFacts[] {
  const session = context.index.sessionOf(turn).filter((each) => isTurn(each) && context.isActive(each));
  const at = session.indexOf(turn);
  return session.slice(Math.max(0, at - before), at + REACH);
}

/** The passages that settle what a turn raised, in the order in which they were said. */
async function outcomeOf(
  context: MemorySearcher,
  { facts: raised, score }: ScoredMatch,
  topic: string,
): Promise<Decision[]> {
  const turns = await context.read(turnsFrom(context, raised, 0));
  const terms = queryTerms(`${topic} ${turns[0]?.content.slice(0, 500)}`);
  const shares = context.index.sharesOf(terms);
  const passages = turns.flatMap((turn, position) => {
    const said = passagesOf(turn.content.slice(0, MAX_SCANNED).replace(CODE_BLOCK, ' ')).map(oneLine);
    const weighed = said.flatMap((text) => {
      const held = new Set(termsOf(text));
      const shared = shares.filter((_, at) => held.has(terms[at] as string));
      const firmness = firmnessOf(text);
      if (firmness < 1 || shared.length < MIN_ON_TOPIC || text.split(' ').length < MIN_WORDS) return [];
      const coverage = shared.reduce((sum, share) => sum + share, 0);
      // An early answer is often corrected, and the user has the last word.
      const standing = (1 + (2 * position) / turns.length) * (turn.role === 'user' ? 1.3 : 1);
      return { turn, text, merit: Math.sqrt(coverage) * firmness * standing };
    });
    return highest(weighed, 1, ({ merit }) => merit);
  });
  const best = highest(passages, MAX_PASSAGES, ({ merit }) => merit);
  const bar = (best[0]?.merit ?? 0) / 2;
  return passages
    .filter((passage) => best.includes(passage) && passage.merit >= bar)
    .map(({ turn, text }) => ({ turn, text, score }));
}

/** Of the conversations that match about as well as the best, the one that is most about the task's rare words. */
function closestOf(context: MemorySearcher, task: string, matches: readonly ScoredMatch[]): ScoredMatch | undefined {
  const { index } = context;
  const rivals = matches
    .filter(({ facts }, at) => matches.findIndex((other) => other.facts.sessionId === facts.sessionId) === at)
    .filter(({ score }) => score >= (matches[0]?.score ?? 0) * SHARE_OF_BEST)
    .map((match) => ({ match, turns: turnsFrom(context, match.facts, 1), shared: 0 }));
  for (const term of rivals.length > 0 ? queryTerms(task).slice(0, MAX_TERMS) : []) {
    const [holders, sessions] = [new Set<MemoryFacts>(), new Set<string | undefined>()];
    index.forEachHolder(term, (facts) => {
      holders.add(facts);
      sessions.add(facts.sessionId);
    });
    const rarity = rarityOf(sessions.size, index.sessionCount);
    for (const rival of rivals) if (rival.turns.some((turn) => holders.has(turn))) rival.shared += rarity ** 2;
  }
  const lengthOf = (turns: readonly MemoryFacts[]): number =>
    turns.reduce((sum, turn) => sum + index.lengthOf(turn), 0);
  const fitting = rivals.filter(({ shared }) => shared >= MIN_SHARED_WORDS);
  return highest(fitting, 1, ({ match, turns, shared }) => (match.score * shared) / Math.sqrt(lengthOf(turns)))[0]
    ?.match;
}

/** The deciding passages of the conversation that bears most on a task, after those of a later one on the same rule. */
export async function decisionsAbout(
  context: MemorySearcher,
  task: string,
  accept: Accept = () => true,
): Promise<Decision[]> {
  const search = async (query: string, bar: typeof GOOD, after?: MemoryFacts): Promise<ScoredMatch[]> => {
    const only = (facts: MemoryFacts): boolean =>
      isTurn(facts) &&
      accept(facts) &&
      (!after || (facts.sessionId !== after.sessionId && facts.occurredAt > after.occurredAt));
    const { matches } = await hybridSearch(context, { query, accept: memoryFilter(context, { only }), wanted: REACH });
    return matches.filter((match) => reaches(match, bar));
  };
  const raised = closestOf(context, task, await search(task, GOOD));
  const first = raised ? await outcomeOf(context, raised, task) : [];
  if (!raised || first.length === 0) return [];
  let [all, current, source] = [first, first, raised];
  for (let revision = 0; revision < MAX_REVISIONS; revision++) {
    const settled = current.map(({ text }) => text.replaceAll(' OR ', ' or ')).join(' ');
    const again = closestOf(context, settled, await search(settled, SAME_TOPIC, source.facts));
    const later = again ? await outcomeOf(context, { ...again, score: raised.score }, settled) : [];
    // A neighbouring rule is on the same topic too. This one must speak of a change, or say nearly the same.
    const isRevision =
      later.some(({ turn }) => speaksOfChange(turn.content)) || (again?.terms.meaning ?? 0) >= NEARLY_THE_SAME;
    if (!again || later.length === 0 || !isRevision) break;
    all = [...later, ...current.slice(-1).map((each) => ({ ...each, outdated: REVISITED }))];
    [current, source] = [later, again];
  }
  // Whoever deleted or replaced the memory that was made from a turn does not want the turn instead.
  const withdrawn = context.index.filter(
    ({ status, sourceIds }) => sourceIds !== undefined && (status === 'deleted' || status === 'superseded'),
  );
  return all.filter(({ turn }) => !withdrawn.some(({ sourceIds }) => sourceIds?.includes(turn.id)));
}
