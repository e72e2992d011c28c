// What is worth keeping of an agent's own words. It narrates every slip that it mends, and its "always" and "never"
// describe code, so the bar is higher than for a person.

import { anyOf, type Signal } from './key-sentences.js';

/** What a compiler, a linter or a second look finds again at no cost. */
const SLIP = anyOf(
  /\b(?:typos?|misspel\w+|imports?|lint\w*|nolint|gofmt|formatt\w+|whitespace|indentation|unused|undefined \S+ variable|syntax|compil\w+ errors?)\b/,
  /\b(?:my|i (?:had|was|forgot|used|wrote|added|missed|didn't)|forgot\w*|accidentally|(?:the|this|that|these) (?:\w+ )?tests?|assertions?|lines? \d+)\b/,
);
const UNSETTLED = /\b(?:would|could|may|seems?|appears?|currently|here|above|below|your?|step \d|scenario \d)\b|#\d/;
const PASSING = anyOf(SLIP, UNSETTLED);
/** A cause says how one thing led to another. */
const MECHANISM =
  /(?=.{70})(?=.*\b(?:because|since|so|which|but|when|caus\w+|instead of|without|before|after|only|while|not|never|missing)\b)/
    .source;

export const AGENT_SIGNALS: readonly Signal[] = [
  {
    namespace: 'decisions',
    kind: 'decision',
    pattern: anyOf(
      /\b(?:we|i)(?:'ve| have)? (?:\w+ly )?(?:decided|chose|opted|settled on|went with)\b.*\b(?:because|since|over|instead of|rather than|so that|to avoid)\b/,
      /\bwe(?:'ve| have)? (?:decided|agreed) (?:to|on|that)\b|^decision: .{20}/,
    ),
    unless: PASSING,
  },
  {
    namespace: 'learnings',
    kind: 'fact',
    pattern: anyOf(
      /(?:^|\bit )turn(?:s|ed) out\b.{25}|^(?:the )?(?:gotcha|workaround|lesson learned)(?::| is\b| was\b).{25}/,
      new RegExp(
        `^${MECHANISM}(?:the )?(?:root cause(?::| is that| was\\b)|bug: (?=.* (?:was|were) )|(?:bug|issue|problem|cause) was (?:that|caused by)\\b)`,
      ),
    ),
    unless: PASSING,
  },
  {
    namespace: 'learnings',
    kind: 'fact',
    // A tool's limit, which the code does not show. The capital marks its name.
    pattern:
      /^(?:Unfortunately, )?(?!(?:The|An?|Our|Each|Every|No|One|If|When|Since|But|So|We|I|You|Users?|Tests?|Code|Files?|\w+ed)\b)(?:[A-Z][\w.]*|[a-z]+-[a-z]+|git|npm)(?: [A-Z]\w+| v\d\S*)? (?:(?:doesn't|does not) (?!have|use|exist|need|match|contain)\w+|has no|silently|requires|ignores) (?!it\b).{20}/,
    unless: PASSING,
  },
];
