// Finds the sentences of a conversation that are worth keeping by themselves. It prefers missing one to keeping junk.

import { sentencesIn } from '../../common/prose.js';
import type { MemoryKind, Namespace } from '../../model/memory.js';

export interface KeySentence {
  content: string;
  namespace: Namespace;
  kind: MemoryKind;
}

export interface Signal extends Omit<KeySentence, 'content'> {
  pattern: RegExp;
  unless?: RegExp;
}

const LENGTH = { min: 14, max: 400, words: 3 };
const MAX_SYMBOL_SHARE = 0.06;

export const anyOf = (...sources: RegExp[]): RegExp => new RegExp(sources.map(({ source }) => source).join('|'), 'i');

/** A signal word counts only in the grammar that makes it one: "never log tokens" is a rule, "it never ran" is not. */
export const SIGNALS: readonly Signal[] = [
  {
    namespace: 'decisions',
    kind: 'decision',
    pattern: anyOf(
      /(?:^|\b(?:we|i|team)(?:'ve| have| has)? (?:\w+ly |also |all )?)(?:decided|chose|chosen|agreed (?:to|on|that)|opted|settled on|went with)\b/,
      /(?:^|\b(?:we're|we are|i'm|i am) )going with\b|\b(?:we'll|we will|let's) go with\b/,
      /^decision:|\b(?:the|our) decision (?:is|was)\b|\bit was (?:decided|agreed)\b/,
    ),
  },
  {
    namespace: 'learnings',
    kind: 'fact',
    pattern: anyOf(
      /(?:^|\b(?:it|that) )turn(?:s|ed) out\b|\bturn(?:s|ed) out (?:that|to be)\b|^TIL\b/,
      /\b(?:gotcha|workaround|root cause|lesson learned)(?::| (?:\S+ ){0,6}(?:is|was)\b)/,
      /(?:^|\b(?:we|i)(?:'ve| have)? (?:just )?)(?:realized|realised|discovered|learned|found out)\b/,
      /\bthe (?:issue|problem|bug|cause|culprit|fix|solution) was\b(?! that (?:i|you|he|she)\b)|\bthe (?:fix|solution) is to\b/,
      /\b(?:fixed|resolved|solved) (?:\S+ ){0,10}by \w+ing\b|\bwas caused by\b/,
    ),
  },
  {
    namespace: 'tech-debt',
    kind: 'fact',
    pattern: anyOf(
      /^(?:TODO|FIXME|HACK)\b(?! list)|\b(?:left|added) a (?:TODO|FIXME)\b(?! list| item)/,
      /\b(?:temporary|quick|ugly) (?:hack|workaround|fix until|solution|shim)\b|\b(?:is|are) (?:only |just )?(?:a hack|temporary)\b/,
      /\bneeds? (?:refactoring|to be refactored)\b|\btech(?:nical)? debt\b/,
    ),
  },
  {
    namespace: 'patterns',
    kind: 'preference',
    pattern: anyOf(
      /(?:^|[,:] |\b(?:we|please|must|should) )(?:always|never) (?!mind\b|again\b|been\b|got\b|had\b|did\b|said\b|saw\b|seen\b|heard\b|knew\b|thought\b|happy\b|glad\b|\w+[^e]ed\b)\w/,
      /^(?:convention|rule|standard):|\b(?:the|our) (?:\w+ )?(?:convention|rule|standard) (?:\S+ ){0,3}is(?::| to\b| that\b)/,
      /\b(?:by convention|as a rule|from now on)\b|\bour (?:\w+ )?convention\b/,
    ),
  },
];

const FILLER =
  /^(?:(?:ok(?:ay)?|so|well|yes(?: please)?|yeah|yep|yup|right|great|good|cool|ah|oh|hm+|ugh|again|also|and|but|note|btw|fyi|actually)[,:!]? +|(?:no|nope|(?:that's )?wrong|wait|sorry|thanks|one more thing)(?:[,:!]| -) +)+/i;
const UNFIT = anyOf(
  // Questions, and leads into something else.
  /(?<! )\?["')]*$|[:,;…]$|\.\.\.$/,
  /^(?:what|why|how|who|which|should|shall|can|could|would|did|does|do (?:we|you|i)|(?:do|does|did|is|are|would|should|ca|could)n't (?:we|you|it|they|this|that)|is|are|have (?:we|you))\b/,
  // Plans and requests of the moment.
  /\b(?:let me|let's(?! go with| avoid| stick| always| never| use| make sure)|i'll|i will|i'm going to|i am going to|i need to|can you|could you|right now|this time)\b/,
  /^(?:now|next(?! time)|first|then|(?:please )?(?:check|find|look|search|show|tell|list|explain|fix|remove))\b/,
  /\b(?:decided|chose|opted) to (?:first|start|look|check|read|search|investigate|take a|try)\b/,
  // What is not settled.
  /^(?:if|once|suppose|unless)\b|\b(?:maybe|perhaps|probably|likely|might|not sure|i think|wonder|i guess|whether|not yet)\b/,
  // What leans on the text around it.
  /^(?:it(?! turn| was (?:decided|agreed))|this(?! (?:project|repo|repository|codebase)\b)|that|these|those|they|both|here|he|she)\b/,
  /\b(?:out(?: that)?|with|on|chose|do|use|keep|fixed|resolved|solved|reali[sz]ed(?: that)?) (?:it|them|this one|that one|(?:this|that)(?=\W*$| by\b| because\b| again\b| instead\b))(?!\w)/,
  /\bgo(?:ing)? with (?:[a-d]|#?\d)(?:\W*$|,| and\b| for\b)|\b(?:option (?:\d|[a-d])|the (?:first|second|third|last|other) (?:one|option|approach)|the (?:former|latter|following|above)|your (?:suggestion|idea|approach|plan))\b/,
  // Chatter.
  /\b(?:thanks|thank you|sorry|apolog\w+|you(?:'re| are| were) (?:\w+ )?right|i was wrong|my (?:bad|mistake)|a typo|lol|haha)\b/,
);

export function keySentenceFrom(sentence: string, signals: readonly Signal[]): KeySentence | undefined {
  const content = sentence.replace(FILLER, '');
  if (content.length < LENGTH.min || content.length > LENGTH.max) return undefined;
  // A signal word in code or in quotation marks is being mentioned, not used.
  const prose = content.replaceAll('’', "'").replace(/`[^`]*`|"[^"]*"|“[^”]*”/g, 'x');
  const symbols = prose.match(/[{}()[\]<>=|\\]/g)?.length ?? 0;
  if (prose.split(' ').length < LENGTH.words || symbols > prose.length * MAX_SYMBOL_SHARE) return undefined;
  if (/[`"{}]/.test(prose) || UNFIT.test(prose)) return undefined;
  const signal = signals.find(({ pattern, unless }) => pattern.test(prose) && !unless?.test(prose));
  return signal && { content, namespace: signal.namespace, kind: signal.kind };
}

export function keySentencesIn(text: string, signals = SIGNALS): KeySentence[] {
  return sentencesIn(text).flatMap((sentence) => keySentenceFrom(sentence, signals) ?? []);
}
