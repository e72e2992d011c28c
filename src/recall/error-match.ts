// Whether a text speaks of an error. Errors share most of their words, so only what tells one from another counts.

import { mentionsIn } from '../memory/anchors/mentions.js';
import { queryTerms, rawTokens, STOP_WORDS, termsOf } from '../retrieval/tokens.js';

const COMMON = new Set(
  termsOf(
    `${[...STOP_WORDS].join(' ')} error err errors exception fatal panic fail failed failure exit code status test tests line file
    directory no not such cannot t found expected got want unknown invalid undefined command run npm go call last most recent`,
  ),
);
/** A code, a variable of the environment, or a class of error. */
const SIGNATURE =
  /\b(?:E[A-Z]{4,}|[A-Z]+\d{3,}|[A-Z][A-Z\d]+(?:_[A-Z\d]+)+|(?:[A-Z][a-z\d]+){2,}(?:Error|Exception))\b/g;
/** Any bug can raise these. */
const EVERYDAY =
  /^(?:ERROR|ENOENT|EACCES|EEXIST|ELIFECYCLE|(?:ModuleNotFound|FileNotFound|NotImplemented|NullPointer|NullReference|IllegalArgument|IllegalState|CalledProcess|AssertionFailed|UnboundLocal)\w+)$/;
const TROUBLE =
  /\b(?:fail\w*|errors?|crash\w*|flak\w+|breaks?|broke\w*|hangs?|refus\w+|den(?:y|ied)|can(?:no|')t|won't|unable|times? out|means|workaround|unless|rais\w+|throws?|panic\w*)\b/i;
const PLACE = /[^\s:]*[/\\][^\s:]*|[^\s:]+:\d+(?::\d+)?/g;
/** A quotation has this many words running, and this many of them are telling. */
const QUOTED = { words: 4, telling: 2 };

const stemsOf = (text: string): string[] => rawTokens(text).flatMap((token) => termsOf(token).at(-1) ?? []);
const isTelling = (term: string): boolean => !COMMON.has(term) && !/^\d{1,3}$/.test(term);

export const tellsOfTrouble = (text: string): boolean => TROUBLE.test(text);

/** What a command said as it failed. */
export class ErrorText {
  /** Without paths and line numbers. */
  readonly message: string;
  readonly terms: string[];
  private readonly signatures: string[];
  private readonly phrases: string[];

  constructor(lines: readonly string[]) {
    const messages = lines.map((line) => line.replace(PLACE, ' '));
    this.message = messages.join('\n');
    this.terms = queryTerms(this.message).filter(isTelling);
    this.signatures = (this.message.match(SIGNATURE) ?? []).filter((word) => !EVERYDAY.test(word));
    this.phrases = messages.map(stemsOf).flatMap((stems) =>
      stems.flatMap((_stem, at) => {
        const run = stems.slice(at, at + QUOTED.words);
        const telling = run.filter(isTelling).length;
        return telling >= (run.length === QUOTED.words ? QUOTED.telling : QUOTED.telling + 1)
          ? ` ${run.join(' ')} `
          : [];
      }),
    );
  }

  /** Whether a text has some of the error's words running, or its code. */
  isQuotedIn(text: string): boolean {
    const [words, stems] = [rawTokens(text), ` ${stemsOf(text).join(' ')} `];
    return (
      this.signatures.some((word) => words.includes(word)) || this.phrases.some((phrase) => stems.includes(phrase))
    );
  }

  /** Whether it names code that the error names, such as the test that failed. */
  sharesNameWith(text: string): boolean {
    const names = mentionsIn(this.message).filter((name) => !/(?:Error|Exception)$/.test(name));
    return mentionsIn(text).some((name) => names.includes(name));
  }
}
