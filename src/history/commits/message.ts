// What a commit's message says, and how much it explains.
import { clip, oneLine } from '../../common/text.js';
import type { CommitKind } from '../../model/history.js';
import { redactSecrets } from '../../redaction/redact.js';
import type { RawCommit } from './git-log.js';

const MAX_SUBJECT = 300;
const MAX_BODY = 6000;
/** Redaction looks this far past the cut, so that the cut leaves no half of a secret. */
const MARGIN = 4000;
/** A change to more files than this is a sweep, and its message is about none of them. */
export const MAX_FOCUSED_FILES = 40;
const MIN_REASON_WORDS = 6;

const TRAILER =
  /^(?:[\w-]+-(?:by|id|url|to|on)|cc|signed-off|git-svn-id|refs?|link|differential revision): .*$|^\(cherry picked from commit \w+\)$|^\W*Generated with \[.*$/gim;
const SCISSORS = /^(?:# ?)?Conflicts:\n(?:#?\s.*\n?)+|<!--[^>]{0,2000}-->/gm;
const MERGE = /^merged? (?:branch|pull request|remote|tag|commit|in |pr |#|\S+ into |\S+$)/i;
const CHORE_TYPE = /^(?:style|release|deps|(?:chore|build|ci|fix)\((?:deps|release)[\w-]*\))!?:/i;
const CHORE =
  /^(?:[\w()!./-]+: )?(?:(?:bump(?:ed|ing)?|re-?format(?:ted)?|wip|(?:fixup|squash)!)(?:\s|$)|(?:release[ds]?|version|prepare(?: for)?|start version) v?\d|v?\d+\.\d+\S*$|(?:init(?:ial)?|first)(?: commit| import)?\.?$|(?:format(?:ting)?|lint(?:ing)?|fmt|clean ?up)(?: code)?\.?$|(?:appl(?:y|ied)|r[au]n) (?:black|prettier|ruff|gofmt|rustfmt|cargo fmt|clang-format|isort|pyupgrade|(?:the )?(?:formatter|linter))|updated? (?:the )?(?:change ?log|changes|copyright|translations?|dependenc|requirements|lock ?file|pre-commit)|(?:fix(?:e[ds])?|correct(?:ed)?) (?:an? |some |minor |various )?(?:typos?|spelling|whitespace|indentation|formatting|lint|flake8|pep ?8))/i;
const BOT = /\[bot\]$|^(?:dependabot|renovate)/i;
const AGENT = /copilot|claude|codex|cursor|devin|jules/i;
/** Words that lead to a reason or state a rule. */
const REASON =
  /\b(?:because|since|so that|otherwise|due to|in order to|to (?:avoid|prevent|keep|ensure|stop)|caus(?:e[ds]|ing)|must|never|on purpose|deliberately|intentionally)\b/i;
/** Lines that say nothing of their own: a squashed commit's subject, a link, a thank-you. */
const FILLER =
  /^\W*(?:this reverts commit|(?:thanks|fix(?:e[ds])?|close[ds]|resolve[ds]|see|refs?|backport of)\b.{0,60}$|https?:)|^\* /i;

export interface Message {
  subject: string;
  body: string;
  kind: CommitKind;
}

export function statesReason(text: string): boolean {
  return REASON.test(text);
}

/** The message as it may be shown: redacted, and without its trailers. */
export function messageOf(commit: RawCommit): Message {
  const whole = redactSecrets(commit.message.slice(0, MAX_BODY + MARGIN))
    .text.replace(/\r\n?/g, '\n')
    .trim();
  const [first = ''] = whole.split('\n', 1);
  const subject = clip(oneLine(first), MAX_SUBJECT);
  const rest = whole.slice(first.length > MAX_SUBJECT ? 0 : first.length);
  const body = clip(
    rest
      .replace(TRAILER, '')
      .replace(SCISSORS, '')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    MAX_BODY,
  );
  return { subject, body, kind: kindOf(commit, subject, body) };
}

function kindOf({ isMerge, author, files }: RawCommit, subject: string, body: string): CommitKind {
  if (BOT.test(author) && !AGENT.test(author)) return 'routine';
  // A pin or a bump may have a reason, and a merge may carry its pull request's description.
  if (isMerge || MERGE.test(subject) || CHORE_TYPE.test(subject) || CHORE.test(subject)) {
    return statesReason(body) && files.length <= MAX_FOCUSED_FILES ? 'reasoned' : 'routine';
  }
  const prose = body.split('\n').filter((line) => !FILLER.test(line));
  const explains = prose.join(' ').split(/\s+/).length >= MIN_REASON_WORDS;
  return explains || statesReason(`${subject} ${body}`) ? 'reasoned' : 'plain';
}

/** What a revert says it undoes. A rebase outdates the hash, and a squashed pull request gives only the subject. */
export function revertedIn({ subject, body }: Message): { hash?: string; subject?: string } | undefined {
  const hash = /^This reverts commit ([0-9a-f]{12,64})/m.exec(body)?.[1];
  const quoted = /^Revert(?:ed)?:? "(.+)"/i.exec(subject)?.[1];
  return hash || quoted ? { hash, subject: quoted } : undefined;
}
