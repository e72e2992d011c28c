// Secrets in a file that only their name gives away: `password: …`, `<password>…`, `name="db.password" value="…"`.
import { isTestPath } from '../model/file-roles.js';
import { type ConfigSyntax, syntaxOf } from './config-files.js';
import { isSecretInCode, isSecretSetting, type Kind } from './setting-values.js';
import { matchesOf, onlySoundsSecret, type Span } from './values.js';

/** The end of a name. `password_file` and `tokenUrl` name something else. */
const NAME =
  /(pass(?:word|wort|wd|phrase)?|pwd?|psk|senha|contrase[nñ]a|mot_?de_?passe|secret(?:_?key_base)?|token|key|auth|credentials?|password_[a-z]{2,20})(?:[_.-]?(?:prod|production|staging|dev|test|value|\d{1,2}))?(?![\w-])/gi;
const PASSWORD_NAME =
  /(?:pass(?:word|wort|wd|phrase)|psk|senha|contrase[nñ]a|mot_?de_?passe)$|(?:[_.-]|require|store|key|bind|root|db)(?:pass|pw)$|pwd$|masterauth$/i;
const SECRET_NAME = /.secret$|secret[_.-]?(?:access[_.-]?)?key(?:_base)?$/i;
const KEY_NAME =
  /(?:^pass|token|auth|credentials?)$|(?:api|access|account|private|signing|encryption|master|licen[cs]e|auth|app|admin|client|service|subscription)[_.-]?key$/i;

/** These tokens mark a place or a request, and give access to nothing. */
const MARKER = /(?:next|page|continuation|lock|change|request|idempotency|sync|public_?key)[_-]?token$/i;

/** What leads from a name to its value. */
const ASSIGNS = /(?:\\?["']\]?)?(?:: ?&?\w{3,6}(?= ?=))?[ \t]{0,80}(?::=|=>|\??=(?![=~])|:(?![:=]))[ \t]{0,80}/y;
/** `define('DB_PASSWORD', '…')`, `getenv("DB_PASSWORD", "…")` */
const NEXT_ARGUMENT = /(?<=\( ?\\?["'][A-Z_\d]{1,80})\\?["'], ?(?:default ?= ?)?(?=\\?["'])/y;
/** EDN's `:password "…"` and Erlang's `{password, "…"}` */
const NEXT_TERM = /(?:(?<=[\s{]:[\w./-]{1,80})|(?<=\{\w{1,80}),)[ \t]{1,80}(?:<<)?(?=")/y;
/** `variable "db_password" { default = "…" }` */
const VARIABLE_DEFAULT = /(?<=variable "[\w-]{1,80})" \{[^{}]{0,400}?\sdefault[ \t]{0,80}= ?(?=")/y;
/** `value="…" key="DbPassword"` */
const FIELD_BEFORE = /\svalue="([^"\n]{1,100})"\s{1,40}(?:name|key)="$/di;
/** The name is itself a value, and the next field holds the secret. */
const NEXT_FIELD =
  /["']?,?\s{1,200}["']?(?:Parameter)?value["']? ?[:=][ \t]{0,80}|","value":|<\/\w{1,20}>\s{0,200}<(?:[\w-]{0,20}value|string)(?=>)/iy;
const ELEMENT_TEXT =
  /["']?(?: [\w:]{1,40}="[^"<>\n]{0,100}"){0,4}>\s{0,200}(?:<value>)?(?:<!\[CDATA\[([^\n]{1,200}?)\]\]>|([^<\n]{0,2000}[^<\s]))\s{0,200}<\//dy;
/** `requirepass …`, `ENV DB_PASSWORD …`, `--password …` */
const SPACED =
  /(?<=(?:^[ \t]{0,40}(?:ENV )?|--)[\w.-]{1,80})(?:[ \t]{1,80}(?=[^\s=:{-][^\s;]{0,200};?$|["'])|(?<=--[\w-]{1,80})(?: |", ")(?!-))/my;

const QUOTED =
  /(?:[rbu@]|&[\w-]{1,40} )?(?:"{3}|'{3})?(?:"((?:[^"\\\n]|\\.){1,8000})"|'((?:[^'\\\n]|''|\\.){1,8000})'|\\"([^"\\\n]{1,8000})\\")/dy;
const TRIPLE_QUOTED = /("""|''')\n?([^\n]{1,2000}?)\n?\1/dy;
/** For a setting that has its line to itself. */
const REST_OF_LINE =
  /(?:&[\w-]{1,40} |!!str )?([^\s"'[{][^\n]{0,8000}?)(?=[ \t]{1,80}(?:[#;] |#|\\$|[A-Z_]{2,80}=)|[ \t]{0,80}$)/dmy;
const WORD = /((?:[^\s"'`;,&<>(){}[\]\\]|[,&](?![\w.]{1,40}[=:]|\s)|\([^\s()]{0,200}\)|\{[^{}\n]{0,200}\}){1,8000})/dy;
const STARTS_LINE = /(?:^|\n)[ \t]*(?:[#;-] ?|export |ENV |ARG )?$/;
/** In YAML, the value is on the lines below. */
const BLOCK_HEAD = /[|>][+-]?[ \t]*(?=\n)|(?<=: ?)(?=\n +[^\s:#[{-][^\s:]*$)/my;
const INDENTED_LINE = /\n( *)([^\n]*)/dy;
/** Inside a string of code, only a connection string or a query sets a password. */
const IN_CONNECTION_STRING = /(?:=[^;=\s]{1,100}; ?|[?&])$/;
/** `DB_PASSWORD ?= …`, but not a target of that name. */
const MAKE_ASSIGNS = /[ \t]{0,80}[:?]?=/y;
/** A line of a YAML list or map. */
const ITEM = /(?:- +|[\w.@-]{1,80}: +)["']?([^\s"'|>[{][^\s"']{0,200})["']?$/dmy;
const JUDGED_LENGTH = 300;

interface Setting {
  /** What stands before the name, as far as it matters. */
  lead: string;
  leadStart: number;
  name: string;
  /** Where the name ends. */
  from: number;
}

export function findSecretSettings(path: string, text: string): Span[] {
  const [syntax, isTest] = [syntaxOf(path), isTestPath(path)];
  const isConfig = syntax === 'plain' || syntax === 'quoted';
  const spans = syntax === 'plain' ? [...secretResourceValues(text), ...listedPasswords(text)] : [];
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    let start = match.index;
    while (start > match.index - 80 && /[\w.-]/.test(text.charAt(start - 1))) start--;
    const name = text.slice(start, match.index) + match[1];
    const leadStart = Math.max(0, start - 120);
    const setting = { lead: text.slice(leadStart, start), leadStart, name, from: NAME.lastIndex };
    const kind = kindOf(setting);
    if (!kind) continue;
    const isSet = isConfig || setsVariable(text, setting, syntax);
    for (const span of valuesOf(text, setting, syntax)) {
      const value = text.slice(span.start, Math.min(span.end, span.start + JUDGED_LENGTH));
      const isSecret = isSet ? isSecretSetting(value, kind) : isSecretInCode(value, kind, isTest);
      if (isSecret) spans.push(span);
      // Another value may hold a setting, but a long word is not read again for each name in it.
      if (isSecret || /^[^\s;]{200}/.test(value)) NAME.lastIndex = Math.max(setting.from, span.end);
    }
  }
  return spans;
}

function setsVariable(text: string, { name, from }: Setting, syntax: ConfigSyntax): boolean {
  if (!/^[A-Z\d_]+$/.test(name)) return false;
  return syntax === 'make' ? matchAt(MAKE_ASSIGNS, text, from) !== null : syntax === 'script' && text[from] === '=';
}

function kindOf({ name, lead }: Setting): Kind | undefined {
  if (onlySoundsSecret(name) || MARKER.test(name) || name === 'PWD') return undefined;
  if (PASSWORD_NAME.test(name) || SECRET_NAME.test(name) || /[a-z]Pass$/.test(name)) return 'password';
  if (name === 'pass' && /\buser(?:name)?["']? ?[:=]/.test(lead)) return 'password';
  if (/^secret$/i.test(name)) return 'secret';
  // `password_admin` is one, but `password_encoder` is not, so the value must tell.
  return KEY_NAME.test(name) || /password_(?!.*(?:hash|char))[a-z]+$/i.test(name) || /[A-Z]_KEY$/.test(name)
    ? 'key'
    : undefined;
}

function valuesOf(text: string, { lead, leadStart, from }: Setting, syntax: ConfigSyntax): Span[] {
  const after = (pattern: RegExp, at: number): number | undefined =>
    matchAt(pattern, text, at) ? pattern.lastIndex : undefined;
  const isPlain = syntax === 'plain';
  // The default of a variable, as in `${DB_PASSWORD:-…}`.
  if (lead.endsWith('${'))
    return text[from] === ':' ? captured(/:[-=]?([^\s${}?+][^\s{}]{0,200})\}/dy, text, from) : [];
  const fieldBefore = isPlain ? FIELD_BEFORE.exec(lead)?.indices?.[1] : undefined;
  if (fieldBefore) return [{ start: leadStart + fieldBefore[0], end: leadStart + fieldBefore[1] }];
  const field = after(NEXT_FIELD, from);
  const at =
    field ??
    after(ASSIGNS, from) ??
    after(NEXT_ARGUMENT, from) ??
    after(VARIABLE_DEFAULT, from) ??
    (isPlain || syntax === 'quoted' ? (after(NEXT_TERM, from) ?? after(SPACED, from)) : undefined);
  if (at === undefined || text[at] === '>') {
    const isElement = isPlain && (field !== undefined || /<(?:\w+:)?$|(?:name|key)=["']$/.test(lead));
    if (isElement) return captured(ELEMENT_TEXT, text, at ?? from);
    if (at === undefined) return [];
  }
  // In `"password=" + value + "&"`, the quote ends a string.
  const endsString =
    !isPlain && /^["']/.test(text.charAt(at)) && text[from] !== text[at] && isInString(lead, text.charAt(at));
  if (endsString) return [];
  for (const pattern of [TRIPLE_QUOTED, QUOTED]) if (matchAt(pattern, text, at)) return captured(pattern, text, at);
  if (isPlain && (field !== undefined || STARTS_LINE.test(lead))) {
    const block = after(BLOCK_HEAD, at);
    return block === undefined ? captured(REST_OF_LINE, text, at) : linesUnder(text, block);
  }
  const isInline = text[from] === '=' && at === from + 1;
  const isWord =
    isPlain ||
    syntax === 'make' ||
    (isInline && (syntax === 'script' || IN_CONNECTION_STRING.test(lead) || /["']$/.test(lead)));
  return isWord ? captured(WORD, text, at) : [];
}

function isInString(lead: string, quote: string): boolean {
  return lead.slice(lead.lastIndexOf('\n') + 1).split(quote).length % 2 === 0;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The last group that took part in a match at this position. */
function captured(pattern: RegExp, text: string, at: number): Span[] {
  const [start, end = 0] = matchAt(pattern, text, at)?.indices?.findLast(Boolean) ?? [];
  return start === undefined ? [] : [{ start, end }];
}

/** The lines of YAML that are indented under the one that ends at `lineEnd`, without their indentation. */
function linesUnder(text: string, lineEnd: number): Span[] {
  const depth = text.slice(text.lastIndexOf('\n', lineEnd - 1) + 1, lineEnd).search(/[^ -]/);
  const lines: Span[] = [];
  for (let line = matchAt(INDENTED_LINE, text, lineEnd); line; line = INDENTED_LINE.exec(text)) {
    const [, indent = '', content] = line;
    if (content && indent.length <= depth) break;
    if (content) lines.push({ start: line.index + 1 + indent.length, end: INDENTED_LINE.lastIndex });
  }
  return lines;
}

/** The list or map under `passwords:`. */
function listedPasswords(text: string): Span[] {
  const lines: Span[] = [];
  for (const { 0: head, index } of matchesOf(/passwords: *$/gim, text)) {
    if (index < (lines.at(-1)?.end ?? 0)) continue;
    for (const line of linesUnder(text, index + head.length)) lines.push(line);
  }
  // A policy's settings stand there too, so the value must tell.
  return lines
    .flatMap((line) => captured(ITEM, text, line.start))
    .filter(({ start, end }) => isSecretInCode(text.slice(start, end), 'password', false));
}

/** Every value of a Kubernetes Secret is one, whatever its name. */
function secretResourceValues(text: string): Span[] {
  let offset = 0;
  return text.split(/^(?=---)/m).flatMap((document) => {
    const start = offset;
    offset += document.length;
    if (!/^kind: ["']?Secret\b/m.test(document)) return [];
    return matchesOf(/^(?:data|stringData): *$/gm, document)
      .flatMap(({ 0: head, index }) => linesUnder(text, start + index + head.length))
      .flatMap((line) => captured(/[\w.-]{1,253}: +["']?([^\s"'|>][^\n"']*)/dy, text, line.start))
      .filter((value) => isSecretSetting(text.slice(value.start, value.end).slice(0, JUDGED_LENGTH), 'password'));
  });
}
