// What past conversations settled about a task. The turn most like a task only states the problem: the outcome comes
// later, often in other words, and a later conversation may have changed it.
import { oneLine } from '../common/text.js';
import { memoryFilter } from '../memory/core/criteria.js';
import { passagesOf } from '../memory/core/passages.js';
import type { MemorySearcher } from '../memory/core/roles.js';
import { hybridSearch, type ScoredMatch } from '../memory/search/hybrid.js';
import { isTurn, type MemoryFacts, type MemoryRecord } from '../model/memory.js';
import { highest } from '../retrieval/best.js';
import { queryTerms, termsOf } from '../retrieval/tokens.js';

const GOOD = { score: 0.45, meaning: 0.42, byWordsAlone: 0.6 };
/** Of a later conversation, against what the earlier one settled. */
const SAME_TOPIC = { score: 0.45, meaning: 0.42, byWordsAlone: 0.4 };
/** How many turns after a match may still be about it. */
const REACH = 20;
const MAX_PASSAGES = 2;
const MAX_SCANNED = 6000;
const MIN_WORDS = 6;
const MIN_ON_TOPIC = 2;

const REVISITED = 'a later conversation, above, may have changed this';

const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
/** Words that settle something, and weaker ones that state a rule. */
const SETTLES =
  /\b(?:decid(?:ed|ing)|decision|settled|agreed|rules?|policy|convention|from now on|going forward|going with|we(?:'ll| will) (?:use|go|keep)|stick with|deliberately|on purpose|intentional(?:ly)?|amend\w+|supersed\w+|no longer|final)\b/gi;
const STATES =
  /\b(?:must|never|always|only|exactly|instead|do not|don't|should(?: not|n't| be)|has to|because|not)\b/gi;
const TENTATIVE = /\b(?:let me|I(?:'ll| will) (?:start|begin|look|check|run)|I think|maybe|might|perhaps|could)\b|\?/gi;

export interface Decision {
  turn: MemoryRecord;
  /** The part of the turn that settles something. */
  text: string;
  /** Set if a later conversation came back to this. */
  outdated?: string;
}

function reaches({ score, terms: { meaning } }: ScoredMatch, bar: typeof GOOD): boolean {
  return meaning === undefined ? score >= bar.byWordsAlone : score >= bar.score && meaning >= bar.meaning;
}

const distinctIn = (text: string, pattern: RegExp): number => new Set(text.toLowerCase().match(pattern)).size;

/** From 0 for a text that settles nothing. */
export function firmnessOf(text: string): number {
  return Math.max(
    0,
    Math.min(2, distinctIn(text, SETTLES)) +
      Math.min(3, distinctIn(text, STATES)) / 2 -
      distinctIn(text, TENTATIVE) / 2,
  );
}

/** The passages that settle what a turn raised, in the order in which they were said. */
async function outcomeOf(context: MemorySearcher, raised: MemoryFacts, topic: string): Promise<Decision[]> {
  const session = context.index.sessionOf(raised).filter((turn) => isTurn(turn) && context.isActive(turn));
  const start = Math.max(0, session.indexOf(raised));
  const turns = await context.read(session.slice(start, start + REACH));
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
  return passages.filter((passage) => best.includes(passage)).map(({ turn, text }) => ({ turn, text }));
}

/** The deciding passages of the conversation that bears most on a task, after those of a later one on the same rule. */
export async function decisionsAbout(
  context: MemorySearcher,
  task: string,
  exceptSession?: string,
): Promise<Decision[]> {
  const search = async (query: string, after: MemoryFacts | undefined, bar: typeof GOOD): Promise<MemoryFacts[]> => {
    const only = (facts: MemoryFacts): boolean =>
      isTurn(facts) &&
      facts.sessionId !== exceptSession &&
      (!after || (facts.sessionId !== after.sessionId && isLater(facts, after)));
    const { matches } = await hybridSearch(context, { query, accept: memoryFilter(context, { only }), wanted: REACH });
    return matches.filter((match) => reaches(match, bar)).map(({ facts }) => facts);
  };
  const [raised] = await search(task, undefined, GOOD);
  const first = raised ? await outcomeOf(context, raised, task) : [];
  if (!raised || first.length === 0) return [];
  const settled = first
    .map(({ text }) => text)
    .join(' ')
    .replaceAll(' OR ', ' or ');
  const [again] = highest(await search(settled, raised, SAME_TOPIC), 1, ({ occurredAt }) => occurredAt);
  const later = again ? await outcomeOf(context, again, settled) : [];
  return later.length > 0 ? [...later, ...first.slice(-1).map((each) => ({ ...each, outdated: REVISITED }))] : first;
}

function isLater(a: MemoryFacts, b: MemoryFacts): boolean {
  return (a.occurredAt - b.occurredAt || a.createdAt - b.createdAt) >= 0;
}
