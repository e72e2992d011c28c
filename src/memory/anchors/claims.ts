// What kind of thing a memory says about its code, going by its English wording.

import { queryTerms } from '../../retrieval/tokens.js';

const MAX_READ = 2000;
const RULE =
  /\b(?:always|never|must|should(?:n't)?|every|each|whenever|ha(?:s|ve) to|needs? (?:an?|to)|belongs?|go(?:es)? (?:in|into|to|under|through|here)|lives? in|by hand)\b|(?:^|[.:;,] )(?:all|any|new|don'?t|do not|keep|add|put|use|update|bump|register|list|record|document|edit|run|remember)\b/i;
const ORDER = /\b(?:always|must|should(?:n't)?|ha(?:s|ve) to)\b|(?:^|[.:;,] |\bso )(?:never|don'?t|do not|keep)\b/i;
const CAUSE =
  /\broot cause\b|\bcaused by\b|^(?:bug|cause):|\bthe (?:\w+ )?(?:bug|cause|culprit|regression|crash|leak|flake)(?: \S+){0,6}? (?:is|was|came from|comes from)\b|\bthe (?:issue|problem) was\b|\b(?:fail(?:ed|ing|ures?)|crash(?:ed|ing)|broke|hung|leaked|bug|regression|flaky)\b.{0,120}\b(?:because|due to)\b|\b(?:caus(?:ed|es|ing)|cause of) (?:the|a|an) (?:\S+ ){0,3}(?:bug|crash|failure|outage|leak|regression)\b/i;
const OF_EACH =
  /\b(?:every|each|all|any|no)(?:thing|(?: [\w-]+){1,2}) (?:here|(?:in|of) (?:this \w+|`?[\w/-]+\.\w+|`\w+))/i;
const ADDING =
  /\b(?:new|every|each)\b.{0,80}\b(?:added|registered|listed|appended|(?:gets?|needs?) an? (?:entry|line|case|branch|row)|go(?:es)? in(?:to)?)\b|\b(?:add|register|list|append) (?:new|every|each|any)\b/i;
const UPKEEP = /\b(?:bump|updat|chang|edit|increment|regenerat|rais)\w*/i;
const DENIAL = /\b(?:no|not|never|without|lacks?|\w+n't)((?: [^\s,.;]+){1,4})/gi;
/** They name code in general, and so no part of it. */
const VAGUE = new Set(
  queryTerms(
    `file class module function method code use used hold keep get set make new all every each one only no not never always
    must here also just because since after before more than has any support handle yet need`,
  ),
);

const prose = (content: string): string => content.slice(0, MAX_READ).replaceAll('’', "'");

/** It says how code is to be written, and so is not made untrue by being obeyed. */
export const isRule = (content: string): boolean => RULE.test(prose(content));

/** As in "every handler in this file checks the token". */
export const isOfEach = (content: string): boolean => OF_EACH.test(prose(content));

/** A rule that is obeyed by adding to what it names, as in "register new commands in `main`". */
export const asksForAdditions = (content: string): boolean => ADDING.test(prose(content));

/** A rule that is obeyed by changing what it names, as in "bump the version". */
export const asksForUpkeep = (content: string): boolean => UPKEEP.test(prose(content));

/** It explains a bug and draws no rule from it, so the change that follows is most likely the fix. */
export const isBugCause = (content: string): boolean => CAUSE.test(prose(content)) && !ORDER.test(prose(content));

export const subjectTerms = (content: string): string[] =>
  queryTerms(prose(content)).filter((term) => !VAGUE.has(term));

/** What it says that the code does not have or do. */
export function deniedTerms(content: string): string[] {
  return [...prose(content).matchAll(DENIAL)].flatMap(([, denied = '']) => subjectTerms(denied));
}
