// The English words by which a conversation settles or changes something.

/** Words that settle something, and weaker ones that state a rule. */
const SETTLES =
  /\b(?:decid(?:ed|ing)|decision|settled|agreed|rules?|policy|convention|from now on|going forward|going with|we(?:'ll| will) (?:use|go|keep)|stick with|deliberately|on purpose|intentional(?:ly)?|amend\w+|supersed\w+|no longer|final)\b/gi;
const STATES =
  /\b(?:must|never|always|only|exactly|instead|do not|don't|should(?: not|n't| be)|has to|because|not)\b/gi;
const CHANGES =
  /\b(?:amend|supersed|revis|replac|chang|overr[iu]|switch|updat|instead|no longer|any ?more|now\b|going forward|new rule|old\b|earlier|previous)/i;
const TENTATIVE = /\b(?:let me|I(?:'ll| will) (?:start|begin|look|check|run)|I think|maybe|might|perhaps|could)\b|\?/gi;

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

export const speaksOfChange = (text: string): boolean => CHANGES.test(text);
