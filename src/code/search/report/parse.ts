// Takes a pasted bug report apart. Nothing here knows a project.
import { rawTokens } from '../../../retrieval/tokens.js';
import { type Frame, readTraces } from '../../lookup/frames.js';

export type ReportPart = 'title' | 'prose' | 'code';

export interface Report extends Record<ReportPart, string> {
  /** The root cause first, and in each trace the call that failed. */
  traces: Frame[][];
  /** Error messages and quoted sentences, which the source may hold as strings. */
  messages: string[];
  /** The files that its text and links name. */
  paths: Frame[];
  /** HTTP requests, such as `POST /orders/42`. */
  requests: string[];
}

/** A query of one line and fewer words is a question or a description. */
const MIN_WORDS = 40;
const MAX_TITLE_LENGTH = 300;
const MAX_LINE_LENGTH = 2000;
const MAX_MESSAGES = 8;
const MAX_PATHS = 30;

const FENCE = /^\s*(?:```|~~~)/;
const HEADING = /^\s*(?:#{1,6}\s+(.*)|\*\*([^*]+)\*\*:?\s*|<summary>(.*)|([\w ]{3,30}):?\s*)$/;
/** What issue templates ask for, in any of their usual words. */
const TEMPLATE_WORDS = new Set(
  `a actual additional and behavior behaviour bug code context current describe description details expected feature for
  happened how information issue minimal outcome output problem proposed report reproduce reproduction request result
  results sample solution steps summary the to what you your`.split(/\s+/),
);
const ENVIRONMENT = /^\W*(?:[\w./-]+\W+){0,4}(?:versions?|environment|system|platform|installation)\b/i;
const VERSION_LINE = /^[\s*-]*[\w .()/+-]{1,40}(?::|==|\s)\s*[`'"v]?(?:\d+\.\d[\w.+-]*|None)\b.{0,60}$/;
const CHECKBOX = /^\s*[-*] \[[ xX]\]/;
const CODE_LINE =
  /^(?:\t| {4})|^\s*(?:>>>|\.\.\.|In \[\d+\]|\$ |(?:from \S+ )?import |def |class \w+[(:]|[\w.[\]'"]+ = )|[{};]\s*$/;
const ERROR_LINE = /\b(?:\w{0,80}(?:Error|Exception|Warning)|(?:panic|fatal|error|warning)(?:\[\w+\])?):\s+(\S.{7,})/;
const QUOTED_SENTENCE = /"([^"\n]{12,300})"|“([^”\n]{12,300})”/g;
const URL = /\bhttps?:\/\/[^\s)>\]]+/g;
const REQUEST = /\b(?:GET|POST|PUT|PATCH|DELETE) (?:https?:\/)?\/[\w/.:{}~%-]{1,200}/g;
const LINKED_FILE = /\/(?:blob|blame|tree)\/[^/]+\/([^#?]+\.\w+)(?:#L(\d+))?/;
const PATH =
  /(?<![\w./\\-])((?:[\w.-]{1,80}[/\\]){0,20}[\w-]{1,80}\.[a-z]\w{0,4})(?![\w/(])(?:(?::|#L|,? lines? )(\d+))?/g;

/** Undefined for a query that is no report. */
export function parseReport(text: string): Report | undefined {
  const lines = withoutComments(text)
    .split(/\r?\n/)
    .map((line) => line.slice(0, MAX_LINE_LENGTH));
  const { traces, frameLines } = readTraces(lines);
  const filled = lines.filter((line) => line.trim());
  const wordCount = rawTokens(text).length;
  // A lone `path:line` is a file's name, unless it comes with a function or a message.
  const hasTrace = traces.length > 0 && /\S\s+\S/.test(text);
  if (!hasTrace && wordCount < (filled.length > 1 ? MIN_WORDS / 4 : MIN_WORDS)) return undefined;

  const body = lines.filter((_, at) => !frameLines.has(at));
  const errors = body.flatMap((line) => ERROR_LINE.exec(line)?.[0] ?? []);
  const first = body.findIndex((line) => line.trim());
  const opening = body[first] ?? '';
  // A bare trace has no title, and its error says best what it is about.
  const hasTitle = opening === filled[0] && !FENCE.test(opening) && !/^\s*Traceback\b/.test(opening);
  const title = hasTitle ? firstSentences(opening) : (errors.at(-1) ?? '');
  const { prose, code } = proseAndCode(hasTitle ? body.with(first, opening.slice(title.length)) : body);
  const quoted = [...`${title}\n${prose}`.matchAll(QUOTED_SENTENCE)].map((match) => match[1] ?? (match[2] as string));
  const messages = new Set([...errors.toReversed(), ...quoted.filter((each) => /\S\s+\S+\s+\S/.test(each))]);
  return {
    title: title.replace(URL, ' '),
    prose: prose.replace(URL, anchorOf),
    code: code.replace(URL, ' '),
    traces,
    messages: [...messages].slice(0, MAX_MESSAGES),
    paths: pathsIn([title, prose, code].join('\n')),
    requests: [...new Set(text.match(REQUEST))].slice(0, MAX_PATHS),
  };
}

/** A comment that is never closed hides nothing. */
function withoutComments(text: string): string {
  const [start = '', ...rest] = text.split('<!--');
  return start + rest.map((piece) => (piece.includes('-->') ? piece.slice(piece.indexOf('-->') + 3) : piece)).join('');
}

function firstSentences(line: string): string {
  if (line.length <= MAX_TITLE_LENGTH) return line;
  return /^.{20,300}?[.?!](?=\s)/.exec(line)?.[0] ?? line.slice(0, MAX_TITLE_LENGTH);
}

/** Leaves out what a template put there, and lists of versions. */
function proseAndCode(lines: readonly string[]): Pick<Report, 'prose' | 'code'> {
  const parts = { prose: [] as string[], code: [] as string[] };
  let [isFenced, isEnvironment] = [false, false];
  for (const line of withoutVersionLists(lines)) {
    if (FENCE.test(line)) {
      isFenced = !isFenced;
      continue;
    }
    const heading = isFenced ? undefined : HEADING.exec(line)?.slice(1).find(Boolean);
    if (heading !== undefined) isEnvironment = ENVIRONMENT.test(heading) && /^\s*[#*<]/.test(line);
    if (isEnvironment || CHECKBOX.test(line) || VERSION_LINE.test(line)) continue;
    if (heading !== undefined && isTemplateHeading(heading)) continue;
    parts[isFenced || CODE_LINE.test(line) ? 'code' : 'prose'].push(line);
  }
  return { prose: parts.prose.join('\n'), code: parts.code.join('\n') };
}

/** Such a list has other lines too, for the system and the locale. */
function withoutVersionLists(lines: readonly string[]): string[] {
  const paragraphs = lines.join('\n').split(/\n[ \t]*\n/);
  return paragraphs.flatMap((paragraph) => {
    const own = paragraph.split('\n');
    const isList = own.filter((line) => VERSION_LINE.test(line)).length >= Math.max(4, own.length / 3);
    return isList ? own.filter((line) => FENCE.test(line)) : own;
  });
}

function isTemplateHeading(heading: string): boolean {
  return rawTokens(heading).every((word) => TEMPLATE_WORDS.has(word.toLowerCase()));
}

/** A link into documentation often ends with the name of what it documents. */
function anchorOf(url: string): string {
  return /#([A-Za-z_][\w.]*\.\w+)$/.exec(url)?.[1] ?? ' ';
}

function pathsIn(text: string): Frame[] {
  const linked = (text.match(URL) ?? []).map((url) => LINKED_FILE.exec(url)).filter((match) => match !== null);
  const written = [...text.replace(URL, ' ').matchAll(PATH)];
  const frames = [...linked, ...written].map(([, path = '', line]) => ({
    path: path.replaceAll('\\', '/'),
    line: Number(line) || undefined,
  }));
  // `np.array` looks like a file too, so those with a folder go first.
  const distinct = [...new Map(frames.map((frame) => [`${frame.path}:${frame.line}`, frame])).values()];
  return distinct.sort((a, b) => Number(b.path.includes('/')) - Number(a.path.includes('/'))).slice(0, MAX_PATHS);
}
