// How people word a rule for their agent. What sets a rule apart from a request is that it speaks of a kind of thing
// ("don't mock databases") and not of the one at hand ("don't mock this").

import { anyOf, type Signal } from './key-sentences.js';

const source = String.raw;
const pattern = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'i');

/** Where a sentence or a clause of it begins, past any politeness. */
const START = source`(?:^|[,:] )(?:(?:please|pls|just|and|but|so) )*`;
const THE_ONE_AT_HAND = '(?:the|this|that|these|those|it|them|anything|everything|something|one|there|here|me|us)';
/** A kind of thing, as a sentence's subject: "bugfix PRs", "every endpoint", "errors in handlers". */
const KIND = source`(?!${THE_ONE_AT_HAND}\b|(?:we|you|i|my|if|when|let's|some|both|no|doing)\b)(?:(?:every|each|any|all|new|our) (?:\S+ ){1,4}|(?:[\w/-]+ ){0,2}[\w-]*[a-rt-z]s (?:(?:for|in|on|to|from|under|here) (?:\S+ ){0,4})?)`;
const PLACING =
  '(?:go(?:es)?|lives?|belongs?|stays?|targets?|lands?|gets?|follows?|uses?|starts?|ends?|needs?|requires?)';

/** What ties a sentence to the task of the moment. */
const MOMENT = anyOf(
  /\b(?:yet|for now|today|tomorrow|anymore|still|this (?:one|pr|branch|change|commit|file|test|function|method|case|task))\b/,
  /(?<!from )\bnow\b|\blines? \d|#\d|\b(?:option|step|issue|item|point) \d|\b(?:too|as well|instead|again|then)\W*$/,
  /\b(?:i wonder|wondering|i feel|i reckon|i believe|i assume|not sure|in theory|ideally|seems?|consider)\b|\.\.\./,
);
/** Without these, the rest of the sentence says what it is about. */
const POINTING =
  /\b(?:this|these|those|them)\b(?! (?:repo|project|codebase|team|tests|files))|\b(?:it|that)(?:\W*$|,| (?:in|to|on|for|as|with)\b)/;
/** A report of what went wrong has a rule's grammar: "tests go green here but fail in CI". */
const REPORT =
  /\b(?:fails?|failed|failing|crash(?:es|ed)|broken|hangs?|which|\w+ than before|needs? \w+ing\W*$|gets? an? (?:\d+|error))\b/;
const PASSING = anyOf(MOMENT, POINTING);

/** Words that say by themselves that a sentence is to last. They count even in a long message. */
export const LASTING: readonly Signal[] = [
  {
    namespace: 'patterns',
    kind: 'preference',
    pattern: pattern(
      source`\b(?:from now on|from here on|going forward|in (?:the )?future,|for future reference|as a (?:general )?rule|by convention)`,
      source`^(?:in (?:the )?future|next time|in general|generally)\b|\b(?:how many times|i(?:'ve| have)? (?:already )?told you|you keep \w+ing)\b`,
      source`^(?:please )?(?:remember|keep in mind|don't forget)[,:]? (?!when\b|how\b)`,
      source`^(?:whenever|every time|any ?time|each time|when|before|after) (?:you \w+|\w+ing)\b[^,]*, (?!(?:\S+ ){1,2}(?:is|are|was|were)\b|it\b|i\b|the\b|there\b|we (?:get|got|see)\b)`,
      source`\b(?:before|after|with|for|on) (?:every|each) (?:commit|push|pr|pull request|change|release|merge|edit)\b`,
      source`\b(?:our|the|house) (?:\w+ )?(?:policy|principle|directive|guideline|convention|rule|style) (?:here )?is(?::| to\b| that\b)`,
      source`^(?:in|for) this (?:repo|repository|project|codebase|team),? (?:we|you|all|use|always|never)\b`,
    ),
    unless: /\bfor now\b|\bthis one\b|\b(?:ready|done|go ahead)\b|\.\.\./i,
  },
];

/** What only a message that the user typed can be trusted for. A pasted review or log has such sentences too. */
export const TYPED: readonly Signal[] = [
  {
    namespace: 'patterns',
    kind: 'anti_pattern',
    pattern: pattern(
      source`${START}(?:no more|(?:let's )?avoid|(?:i|we) (?:don't|do not|never) want (?:you to|any|to (?:have|use|see))) (?!${THE_ONE_AT_HAND}\b)\S`,
      source`${START}(?:stop|quit) (?!working|looking|trying|waiting)\w+ing \S`,
      source`${START}(?:don'?t|do not) (?:ever )?(?:touch|edit|modify|use|commit|push|run|mock) the \S|^leave the .{3,40} alone, \S`,
      source`^the .{3,80}, (?:so )?(?:don'?t|do not|never) (?:edit|touch|change|modify|commit)\b`,
      source`${START}(?:don'?t|do not|you (?:shouldn't|should not|must not|mustn't)) (?:ever )?(?!worry|know|think|see|understand|care|mind|bother|need|have|get)[\w-]+,? (?!${THE_ONE_AT_HAND}\b)\S`,
      source`${START}we (?:don'?t|do not) (?!know|think|see|understand|need|have|get|seem|even|want to)[\w-]+ \S`,
      source`^i (?:didn't|did not|never) (?:ask|say|tell)(?: you)?(?: to| for)? (?!${THE_ONE_AT_HAND}\b)\w`,
      source`^no (?!(?:need|changes|errors|results|ideas?|problems?|worries|wait|i|we|it|its|that|this|the)\b)(?:[a-z-]+ )?(?:[a-z-]+s|\w+\.\w+|x) (?:in|inside|please|allowed|ever)\b`,
    ),
    unless: PASSING,
  },
  {
    namespace: 'patterns',
    kind: 'preference',
    pattern: pattern(
      source`\b(?:i|we)(?:'d| would)? (?:\w+ly |much )?(?:prefer|rather|hate|dislike) (?!${THE_ONE_AT_HAND}\b|if\b)\S`,
      source`^(?:i|we) (?:like|want) (?!to\b|you\b|an?\b|${THE_ONE_AT_HAND}\b)(?:\S+ ){0,3}\w+s\b`,
      source`^(?:please |just )?(?:only )?(?:use|prefer|stick (?:to|with)|follow|keep) (?!${THE_ONE_AT_HAND}\b|all the|current|going|\w+ing\b|an?\b)\S+ \S`,
      source`^(?:please |just )?(?:use|follow|match|keep|stick (?:to|with)) the (?:\S+ ){0,3}(?:style|spelling|conventions?|format|naming|patterns?)\b`,
      source`^(?:please )?(?:write|put|name|prefix|sign|squash|run|log|wrap|store) (?:(?:all|every|new|your) |(?:[\w-]+ )?\w+[^s\W]s (?:in|with|as|under|before|after|through|via|next)\b)`,
      source`\b(?:ask|check with|tell) (?:me )?(?:first )?before \w+|\b(?:unless|only when|only if|until) i (?:ask|say|tell)\b|\bwithout (?:asking|my)\b`,
      source`\b(?:before (?:you )?(?:commit|push)(?:ting|ing)?)\W*$`,
      source`\b(?:write|do|add) (?:the |a )?(?:failing )?tests? first\b|\b(?:do|use|follow) (?:a )?tdd\b`,
      source`\b(?:make sure|ensure) (?:that )?(?:you|to) (?:always|never|run|use|ask)\b`,
      source`\b(?:should|must|let's|make sure|please)\b.{6,80}\b(?:everywhere|throughout|(?:wherever|whenever|where) (?:we can|you can|possible))\b`,
      source`^(?:we|you) (?:should|must) (?!have\b)\w+ .{0,60}\b(?:to|in|for|on) (?:any|every|all|each) (?!${THE_ONE_AT_HAND}\b)\w`,
      source`^for (?:every|each|any|all) .{3,160}\b(?:instead of|rather than)\b|^for (?:\w+ )?\w+s,? (?:use|prefer|write)\b`,
      source`^(?:let's|we should) use (?!${THE_ONE_AT_HAND}\b).{2,40}(?:,| and) not \S`,
      source`^instead of [^,]{2,40},? use \S|^\w+s, not \w+s\W*$`,
    ),
    unless: PASSING,
  },
  {
    namespace: 'patterns',
    kind: 'preference',
    pattern: pattern(
      source`^(?:here,? )?we (?:only |usually |generally |normally )?(?:use|follow|write|keep|put|name|squash|rebase|deploy|release|require|support|target|pin) (?!${THE_ONE_AT_HAND}\b)\S`,
      source`^${KIND}(?:should(?:n't)?|must|ha(?:ve|s) to|needs? to|(?:always |never |only )?${PLACING}) \S`,
      source`^${KIND}(?:are|is) (?:always |only )?(?:stored|kept|written|named|generated|managed|built|deployed|released|cut) (?:in|as|by|with|from|through|via) \S`,
      source`^${KIND}(?:are|is) .{2,80}(?:, (?:not|never)|\bnever|\bonly)\b`,
    ),
    unless: anyOf(PASSING, REPORT),
  },
  {
    namespace: 'context',
    kind: 'fact',
    pattern: anyOf(
      /^(?:my|our) (?:\S+ ){0,2}(?:user(?:name)?|handle|account|e-?mail|org|team|project|branch|shell|os|registry) is \S+$/,
      /^we (?:don't|do not) have (?:an?|any) (?:\S+ ){1,3}(?:in|here)\b/,
    ),
    unless: PASSING,
  },
  {
    namespace: 'decisions',
    kind: 'decision',
    pattern: pattern(
      source`\b(?:on purpose|by design|intentional(?:ly)?|deliberate(?:ly)?)\b.{15}|.{15}\b(?:on purpose|by design)\b|\bwe explicitly \w+|\bthat(?:'s| is) why we \w+ .{15}`,
      source`\b(?:we (?:should(?:n't)?|must|want to|need to|can't|cannot)|should(?:n't)? (?:\w+ )?be|must|let's (?:keep|use|not|stick))\b.{12,}\b(?:because|since|so that|otherwise|instead of|rather than)\b.{8}`,
      source`\b(?:should(?:n't)?|must) (?:not|only|never|always)\b.{12}|\bthe only way to\b.{12}|\bkeep backwards? compat`,
      source`^(?:for|in|with|on|when) [^,]{3,60},? (?:\S+ ){1,5}(?:should(?:n't)?|must|we want to) .{12}`,
    ),
    unless: anyOf(MOMENT, /^\W*(?:\S+ ){0,3}(?:it|this|that|they)\b|\b(?:it|these) should/),
  },
];
