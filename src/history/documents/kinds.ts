// Which prose files say why the code is so, and whether what one decided still holds.
import { posix } from 'node:path';
import { clip, oneLine } from '../../common/text.js';
import type { IndexedFile } from '../../indexer/index/code-index.js';
import type { DocumentKind } from '../../model/history.js';

const INSTRUCTIONS =
  /(?:^|\/)(?:(?:agents?|claude|gemini|skill)(?:\.local|\.override)?\.md|copilot-instructions\.md|[^/]+\.instructions\.md|\.(?:claude|cursor|codex|gemini|windsurf|clinerules|roo|kiro|agents|opencode)\/.+)$/i;
/** Lists, legal texts and forms. */
const NOT_A_DOCUMENT =
  /(?:^|\/)(?:change(?:s|log)|history|news|release[-_ ]?notes|licen[cs]es?|copying|notice|authors|contributors|thanks|code[-_]of[-_]conduct|requirements|constraints|cmakelists|robots|llms|(?:\w*[-_])?template|\d+[-_]template)(?:[-_.][^/]*)?$|(?:^|\/)(?:releases|changelogs?|\.changeset|issue_template|requirements|vendor|third[_-]party|locales?)\//i;
const DECISION =
  /(?:^|[/_. -])(?:adrs?|decisions?|rfcs?|proposals?|design|architecture|rationale|post-?mortems?|incidents?)(?=[\d/_. -])/i;
const GUIDE =
  /(?:^|[/_. -])(?:contribut\w+|conventions?|style-?guide|guidelines|hacking|develop(?:ers?|ment|ing)|internals?|maintain\w+|runbooks?|notes)(?=[/_. -]|$)/i;

const HEAD_LINES = 40;
const STATUS = /^[\s>*|_#:-]*status\b[\s*|_:"']*(.*)$/i;
const NOT_IN_FORCE = /^\W*((?:superseded|superceded|replaced|deprecated|obsoleted?|rejected|withdrawn|reverted)\b.*)/i;
const REPLACED =
  /^\W*(?:this \w+ (?:is|was|has been) )?((?:superseded|superceded|replaced|obsoleted)[\s_-]by\b\W*\w.*)/i;
const SUPERSEDES = /^[\s>*|_-]*(?:status\W+accepted\W+)?(?:supersedes|supercedes|replaces)\b(.*)/i;
const DATE = /^[\s>*|_:-]*date\b\D{0,8}(\d{4}-\d\d-\d\d)/i;

/** Undefined for a file that is no document. */
export function documentKindOf({ path, role, language, skipReason }: IndexedFile): DocumentKind | undefined {
  if (role !== 'prose' || skipReason) return undefined;
  if (INSTRUCTIONS.test(path)) return 'instructions';
  if (NOT_A_DOCUMENT.test(path)) return undefined;
  if (DECISION.test(path)) return 'decision';
  if (GUIDE.test(path)) return 'guide';
  // Any file without an extension counts as text.
  return language !== 'text' || /(?:^|\/)(?:docs?\/.*\.txt|readme[^/]*)$/i.test(path) ? 'manual' : undefined;
}

export interface DocumentHead {
  /** Set if it says that it does not hold. */
  status?: string;
  time?: number;
  /** The numbers of the records that it says it replaces. */
  supersedes: number[];
}

/** Reads a status line, a status section or front matter, as adr-tools, MADR and PEPs write them. */
export function headOf(lines: readonly string[]): DocumentHead {
  const head = lines.slice(0, HEAD_LINES).map((line) => line.slice(0, 300).replace(/\]\([^)]*\)|[[*]/g, ''));
  const first = (pattern: RegExp): string | undefined => head.map((line) => pattern.exec(line)?.[1]).find(Boolean);
  const at = head.findIndex((line) => STATUS.test(line));
  const stated =
    at < 0 ? '' : STATUS.exec(head[at] as string)?.[1] || head.slice(at + 1).find((line) => /\w/.test(line));
  // In lower case, it is the middle of a sentence that was wrapped.
  const banner = head.map((line) => !/^[a-z]+ /.test(line) && REPLACED.exec(line)?.[1]).find(Boolean);
  const status = banner || NOT_IN_FORCE.exec(stated ?? '')?.[1];
  return {
    status:
      status &&
      clip(
        oneLine(status.replace(/[\s"'|._]+$/, '')).replace(/^\w+/, (word) => word.toLowerCase()),
        100,
      ),
    time: Date.parse(`${first(DATE)}T12:00:00`) || undefined,
    supersedes: head
      .flatMap((line) => /^\W*(?:(?:adr|rfc)\W*)?(\d+)/i.exec(SUPERSEDES.exec(line)?.[1] ?? '')?.[1] ?? [])
      .map(Number),
  };
}

/** The number in a record's name: 7 for `0007-no-retry.md` and `ADR-7.md`. */
export function recordNumberOf(path: string): number | undefined {
  const digits = /^(?:(?:adr|rfc)[-_ ]?)?(\d+)(?![\d]|-\d\d-)/i.exec(posix.basename(path))?.[1];
  return digits === undefined ? undefined : Number(digits);
}
