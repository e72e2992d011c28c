import { distinctPlaces, isType } from '../../code/graph/places.js';
import type { FieldPostings, Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { mentionsIn, placesMentioned } from '../../memory/anchors/mentions.js';
import { BM25 } from '../../memory/core/memory-index.js';
import { saturation } from '../../retrieval/keyword-index.js';
import { queryTerms, termsOf } from '../../retrieval/tokens.js';
import type { History } from '../history.js';
import { rarityOf } from '../rarity.js';

const MAX_TERMS = 96;
const MAX_NAMED = 4;
const USUAL_LENGTH = 50;
/** A class with a one-word name is known by its capital in the middle of a sentence. */
const CAPITALISED = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}{3,}\b/gu;

/** How well a text fits a query by its words. */
export interface Fit {
  /** The share of the query that it holds, rare words counting for more. */
  coverage: number;
  /** BM25, from 0 to 1. */
  strength: number;
  /** How many rare words it shares. Unlike the other two, this does not shrink as a query grows. */
  shared: number;
}

function rarityIn(postings: FieldPostings, term: string): number {
  // The postings give a weight without counting, and it has the count in it.
  return rarityOf((postings.size + 1) / Math.exp(postings.weightOf(term)) - 0.5, postings.size);
}

/** A question or task, weighed so that commits and documents can be measured against it on one scale. */
export class HistoryQuery {
  readonly terms: string[];
  readonly weights: number[];
  private readonly project: Project;
  private places: Place[] | undefined;

  constructor(
    { project, commits }: History,
    readonly text: string,
  ) {
    const { body } = project.index.postings;
    this.project = project;
    this.terms = queryTerms(text).slice(0, MAX_TERMS);
    this.weights = this.terms.map((term) => Math.min(rarityIn(body, term), rarityIn(commits.log.keywords, term)));
  }

  /** The definitions and files that it surely names. */
  get named(): Place[] {
    const resolve = (names: readonly string[]): Place[] =>
      [...new Set(names)].flatMap((name) => placesMentioned(this.project, name).slice(0, 1));
    this.places ??= distinctPlaces([
      ...resolve(mentionsIn(this.text)),
      ...resolve(this.text.match(CAPITALISED)?.slice(0, MAX_TERMS) ?? []).filter(isType),
    ]).slice(0, MAX_NAMED);
    return this.places;
  }

  fit(text: string): Fit {
    const terms = termsOf(text);
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    let [total, held, strength, shared] = [0, 0, 0, 0];
    this.terms.forEach((term, position) => {
      const [weight, count] = [this.weights[position] as number, counts.get(term)];
      total += weight;
      if (!count) return;
      held += weight;
      strength += weight * saturation(count, terms.length / USUAL_LENGTH, BM25);
      shared += weight ** 2;
    });
    return { coverage: held && held / total, strength: held && strength / total, shared };
  }
}
