// A turn rarely says by itself what it is about, so it is scored with the conversation around it.
import { DAY_MS } from '../../common/time.js';
import { isTurn, type MemoryFacts } from '../../model/memory.js';
import { saturation } from '../../retrieval/keyword-index.js';
import { type Accept, BM25, type MemoryIndex } from '../core/memory-index.js';
import { isWithin, type Period } from './period.js';
import { type Evidence, relevanceOf, type TurnScore } from './ranking.js';

/** Fitted on LoCoMo. A sum that is lower by 1 leaves a turn 1/e of the score. */
const WEIGHTS = {
  words: 0.6,
  meaning: 0.66,
  nearbyWords: 0.6,
  sessionWords: 0.33,
  sessionMeaning: 0.95,
  questionWords: 0.29,
  questionMeaning: 0.4,
  length: 0.17,
  speaker: 0.17,
  soonAfter: 0.37,
};
const REACH = 2;
/** Past this many terms, a turn is no more likely to hold something. */
const FULL_LENGTH = 60;
/** What happened on a day is often told in the days after. */
const SOON_MS = 7 * DAY_MS;
/** The most that a turn can score, as multiples of the relevance of itself, its question and its neighbours. */
const SUPPORT = { own: 1.6, question: 1, nearby: 0.6 };

export interface TurnQuery {
  terms: readonly string[];
  /** The speakers that it names. */
  speakers: readonly string[];
  period?: Period;
}

interface Session {
  turns: MemoryFacts[];
  words: number;
  meaning: number;
}

interface TurnPosition {
  session: Session;
  nearby: MemoryFacts[];
  /** The turn before, if it asks something. */
  question?: MemoryFacts;
}

/** The conversations that one search looks into. */
export class Conversations {
  /** By scope, then by session id. */
  private readonly sessions = new Map<string, Map<string | undefined, Session>>();
  private readonly positions = new Map<MemoryFacts, TurnPosition>();

  constructor(
    private readonly index: MemoryIndex,
    private readonly isActive: Accept,
  ) {}

  /** The turns on either side of these memories. */
  around(memories: readonly MemoryFacts[]): MemoryFacts[] {
    return memories.filter(isTurn).flatMap((turn) => this.positionOf(turn).nearby);
  }

  /** The turns that these memories answer. */
  questionsOf(memories: readonly MemoryFacts[]): MemoryFacts[] {
    return memories.filter(isTurn).flatMap((turn) => this.positionOf(turn).question ?? []);
  }

  /**
   * The signals decide the order. The scale stays that of any memory: no turn scores more than the best one does by its
   * own text, so a conversation cannot make an off-topic query look answered.
   */
  score(
    turns: readonly MemoryFacts[],
    query: TurnQuery,
    evidenceOf: (facts: MemoryFacts) => Evidence,
  ): Map<MemoryFacts, TurnScore> {
    if (turns.length === 0) return new Map();
    const meaningOf = (turn: MemoryFacts): number => {
      const { cosine, coverage } = evidenceOf(turn);
      // Until a turn has vectors, its words stand in for them.
      return cosine ?? coverage / 2;
    };
    const relevance = (turn: MemoryFacts | undefined): number => (turn ? relevanceOf(evidenceOf(turn)) : 0);
    for (const turn of turns) {
      const { session } = this.positionOf(turn);
      session.meaning = Math.max(session.meaning, meaningOf(turn));
    }
    const nearbyWords = this.countWords(turns, query.terms);
    const after = query.period && { start: query.period.end, end: query.period.end + SOON_MS };

    const scored = turns.map((turn) => {
      const { session, nearby, question } = this.positionOf(turn);
      const terms = {
        nearby: WEIGHTS.nearbyWords * (nearbyWords.get(turn) ?? 0),
        session: WEIGHTS.sessionWords * session.words + WEIGHTS.sessionMeaning * session.meaning,
        answer: question
          ? WEIGHTS.questionWords * evidenceOf(question).strength + WEIGHTS.questionMeaning * meaningOf(question)
          : 0,
        length: WEIGHTS.length * Math.log(Math.min(1, (this.index.lengthOf(turn) + 1) / FULL_LENGTH)),
        speaker: query.speakers.includes(turn.speaker ?? '') ? WEIGHTS.speaker : 0,
        soonAfter: after && isWithin(turn.occurredAt, after) ? WEIGHTS.soonAfter : 0,
      };
      const own = WEIGHTS.words * evidenceOf(turn).strength + WEIGHTS.meaning * meaningOf(turn);
      const support = Math.max(
        SUPPORT.own * relevance(turn),
        SUPPORT.question * relevance(question),
        ...nearby.map((other) => SUPPORT.nearby * relevance(other)),
      );
      return { turn, terms, support, sum: Object.values(terms).reduce((sum, term) => sum + term, own) };
    });
    const ceiling = Math.max(...turns.map(relevance));
    const bestSum = Math.max(...scored.map(({ sum }) => sum));
    return new Map(
      scored.map(({ turn, terms, support, sum }) => [
        turn,
        {
          relevance: Math.min(support, ceiling * Math.exp(sum - bestSum)),
          terms: Object.fromEntries(Object.entries(terms).filter(([, value]) => value !== 0)),
        },
      ]),
    );
  }

  /** Scores each session as one text, and returns the share of the query that each turn holds with its neighbours. */
  private countWords(turns: readonly MemoryFacts[], terms: readonly string[]): Map<MemoryFacts, number> {
    const sessions = [...this.sessions.values()].flatMap((inScope) => [...inScope.values()]);
    const averageLength = sessions.reduce((sum, { turns }) => sum + turns.length, 0) / sessions.length || 1;
    const shares = this.index.sharesOf(terms);
    const covered = new Map<MemoryFacts, number>();
    terms.forEach((term, position) => {
      const share = shares[position] ?? 0;
      const holders = new Set<MemoryFacts>();
      const counts = new Map<Session, number>();
      this.index.forEachHolder(term, (facts, count) => {
        const session = this.sessions.get(facts.scope)?.get(facts.sessionId);
        if (!session || !isTurn(facts) || !this.isActive(facts)) return;
        holders.add(facts);
        counts.set(session, (counts.get(session) ?? 0) + count);
      });
      for (const [session, count] of counts) {
        session.words += share * saturation(count, session.turns.length / averageLength, BM25);
      }
      for (const turn of turns) {
        const isHeld = holders.has(turn) || this.positionOf(turn).nearby.some((other) => holders.has(other));
        if (isHeld) covered.set(turn, (covered.get(turn) ?? 0) + share);
      }
    });
    return covered;
  }

  private positionOf(turn: MemoryFacts): TurnPosition {
    const known = this.positions.get(turn);
    if (known) return known;
    const session = this.sessionOf(turn);
    const at = session.turns.indexOf(turn);
    const nearby = at < 0 ? [] : session.turns.slice(Math.max(0, at - REACH), at + REACH + 1);
    const before = session.turns[at - 1];
    const position = {
      session,
      nearby: nearby.filter((other) => other !== turn),
      question: before?.asks ? before : undefined,
    };
    this.positions.set(turn, position);
    return position;
  }

  private sessionOf(turn: MemoryFacts): Session {
    const inScope = this.sessions.get(turn.scope) ?? new Map<string | undefined, Session>();
    const session = inScope.get(turn.sessionId) ?? {
      turns: this.index.sessionOf(turn).filter(this.isActive),
      words: 0,
      meaning: 0,
    };
    this.sessions.set(turn.scope, inScope.set(turn.sessionId, session));
    return session;
  }
}
