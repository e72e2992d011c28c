// Secrets that only their name gives away: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, "the password is …".
import { isPlaceholder, looksRandom, type Span } from './values.js';

const PASSWORD =
  /pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd|pw)|secret(?:[_ -]?(?:access[_ -]?)?key(?:_base)?)?/;
const TOKEN =
  /token|credentials?|_auth|(?:api|access|account|private|signing|encryption|master|license|auth|app|admin|client|service|session|subscription)[_ -]?key(?:-data)?/;
const STAGE = /(?:[_-]?(?:prod|production|staging|dev|test|live|old|new|value|\d{1,2}))?/;
const OPERATOR =
  /(?:\\?["'`]\]?|\*\*)?(?:: ?&?(?:'static )?[a-z]{3,6}(?= ?=))?[ \t]{0,40}(?::=|=>|=(?![=~])|:(?![:=]))(?:\*\*(?= ))?[ \t]{0,40}/;
const VERB =
  /(?: (?:for|of|to|on|in)(?: [\w@./-]{1,40}){1,4}?)?(?: (?:is|was)(?: now| still| set to)?| (?:changed |set |reset )?to):? /;
const NAME = new RegExp(
  `(?:(${PASSWORD.source})|(${TOKEN.source})|_key)${STAGE.source}(?:(${OPERATOR.source})|(${VERB.source})| )`,
  'gi',
);

const QUOTED = /(\\?["'`])((?:(?!\1)(?:[^\\\n]|\\.)){1,2000}?)\1/y;
/** Enough of an unquoted value to judge it by. */
const BARE_HEAD = /["'`]?([^\s"'`]{1,200})/y;
const BARE_REST = /[^\s"'`]*/y;
/** What follows a value in a query, a connection string or an argument list. */
const NEXT_FIELD = /[&;,][A-Za-z_][\w-]{0,40}[=:]|;[A-Z][a-z]+$|\\[nr]/;

/** Calls, members, indexing, generics, sigils and paths: code that names a secret without spelling it out. */
const EXPRESSION =
  /^[([{<|>=]|^[!&*@:~-]{1,2}[A-Za-z_.]+$|^[!&*@:]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*!?[([<]|^[!&*@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)+[?!]?$/;
const LOCATION = /^(?:~|\.{1,2})?\/[\w.-]+(?:\/[\w.-]+)*\/?$|^[a-z]+:\/\/|^arn:|\.(?:pem|key|json|txt|ya?ml|env|p12)$/;
const WORDS = /^[a-z]{2,}(?:[A-Z_][a-z]{2,})+(?:_?[vV])?\d?$/;
const CONSTANT_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const TECHNICAL_TERM =
  /^(?:(?:sha|md|aes|rsa|hs|rs|es|utf|base|argon|pbkdf|oauth|ed|u?int|float|[uifvsk]|x|bytes|ec|auth|rfc)-?\d+[a-z]{0,5}(?:-\w+)*|\d+-?(?:bits?|bytes?|char\w*|digits?|[smhd]|min|days?|hours?)|\d{4}-\d\d-\d\d|[~^v]?\d+(?:\.\d+){2,}|k8s|2fa|1password)$/i;
const ORDINARY_WORD =
  /^(?:str(?:ing)?|text|bytes|bool(?:ean)?|int(?:eger)?|number|object|any|unknown|never|void|char|optional|required|empty|unset|missing|hidden|default|same|yes|no|off|include|omit|inherit|read|write|await|function|self|this|options?|flags?|argument|[a-z]+(?:ed|ing|ly|able))$/i;

interface Assignment {
  /** People choose passwords, so one may look like a word. A token never does. */
  kind: 'password' | 'token' | 'key';
  /** `setting` is `NAME=value` or `--name value`, where a bare word is a literal and not a variable. */
  form: 'setting' | 'field' | 'code' | 'prose' | 'adjacent';
}

export function findAssignedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const assignment = classify(text, match);
    const span = assignment && secretAt(text, NAME.lastIndex, assignment);
    if (!span) continue;
    spans.push(span);
    NAME.lastIndex = span.end;
  }
  return spans;
}

function classify(text: string, match: RegExpExecArray): Assignment | undefined {
  const [, password, token, operator, verb] = match;
  const before = text.slice(Math.max(0, match.index - 60), match.index);
  const prefix = /(?<![\w.-])[\w.-]*$/.exec(before)?.[0] ?? '';
  const lead = before.slice(0, before.length - prefix.length);
  const word = password ?? token;
  // Any `_KEY` setting may be a secret, but a `cache_key` in code is not.
  if (!word) return operator && match[0].startsWith('_KEY') ? { kind: 'key', form: 'code' } : undefined;
  const isUpperCase = word === word.toUpperCase();
  // Alone, "pass" is usually a test result and PWD a folder.
  const isWeak = /^(?:pass|pwd|pw)$/i.test(word) && !/_$/.test(prefix) && !lead.endsWith(';');
  const kind = password && !isWeak ? 'password' : 'token';
  if (verb) return { kind, form: 'prose' };
  if (!operator) return { kind, form: prefix.startsWith('--') && !prefix.startsWith('--no-') ? 'field' : 'adjacent' };
  if (operator === '=' && (isUpperCase || prefix.startsWith('-') || /(?:^|[\n;?&]|; |\w )$/.test(lead))) {
    return { kind, form: 'setting' };
  }
  return { kind, form: operator.includes('=') ? 'code' : 'field' };
}

function secretAt(text: string, from: number, assignment: Assignment): Span | undefined {
  QUOTED.lastIndex = from;
  const [, quote, quoted] = QUOTED.exec(text) ?? [];
  if (quote && quoted) {
    const start = from + quote.length;
    return isSecretLiteral(quoted, assignment) ? { start, end: start + quoted.length } : undefined;
  }
  BARE_HEAD.lastIndex = from;
  const head = BARE_HEAD.exec(text)?.[1];
  if (!head) return undefined;
  const start = BARE_HEAD.lastIndex - head.length;
  const value = head.split(NEXT_FIELD, 1)[0]?.replace(/[.,;:)\]}\\]{1,8}$/, '') ?? '';
  const end = start + value.length;
  if (isPlaceholder(head) || !isSecretBare(value, text.slice(end, end + 4), assignment)) return undefined;
  BARE_REST.lastIndex = end;
  return { start, end: value.length === 200 ? end + (BARE_REST.exec(text)?.[0].length ?? 0) : end };
}

function namesSomethingElse(value: string): boolean {
  if (value.length < 4 || isPlaceholder(value.slice(0, 300))) return true;
  return [LOCATION, CONSTANT_NAME, TECHNICAL_TERM].some((pattern) => pattern.test(value)) && !looksRandom(value);
}

function mixesLettersAndDigits(value: string, minLength: number): boolean {
  return value.length >= minLength && /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value);
}

function isSecretLiteral(value: string, { kind, form }: Assignment): boolean {
  if (namesSomethingElse(value) || /^[\s,.:;)+]|\s$/.test(value)) return false;
  if (looksRandom(value)) return true;
  if (kind === 'key') return false;
  if (kind === 'token') return mixesLettersAndDigits(value, 8) || /^[a-z]{20,}$/.test(value);
  if (form === 'adjacent') return mixesLettersAndDigits(value, 6);
  // A label or a message, as in `password: "Password is too short"`.
  return (
    !ORDINARY_WORD.test(value) && !(/\s/.test(value) && /pass(?:word|phrase)|secret|\b(?:must|is|the)\b/i.test(value))
  );
}

function isSecretBare(value: string, after: string, { kind, form }: Assignment): boolean {
  if (namesSomethingElse(value)) return false;
  const isRandom = looksRandom(value) && !LOCATION.test(value);
  if (EXPRESSION.test(value) && !(isRandom && value.length >= 32 && !/[([]/.test(value))) return false;
  if (kind === 'key') return isRandom;
  if (form === 'adjacent')
    return isRandom && value.length >= 16 && !/^[a-f\d-]+$/.test(value) && /^[\w+/=-]+$/.test(value);
  if (kind === 'token' && form !== 'setting' && WORDS.test(value)) return false;
  if (form === 'code' && /^\w*[a-z\d](?:Password|Secret|Token|Key)\w*$/.test(value)) return false;
  if (isRandom) return true;
  // A variable such as `password2`, `newToken` or `user_secret`.
  if (/^[A-Za-z_]*(?:pass(?:word|wd)?|pwd|secret|token|key)[A-Za-z_]*\d?$/i.test(value) && form !== 'setting')
    return false;
  if (kind === 'token') return mixesLettersAndDigits(value, form === 'setting' ? 6 : 10) || /^[a-z]{20,}$/.test(value);
  if (mixesLettersAndDigits(value, 5) || /\w[!@#$%^&*]/.test(value)) return true;
  if (/^\d+$/.test(value)) return form !== 'prose' || value.length >= 6;
  if (ORDINARY_WORD.test(value) || /^[a-z_]*(?:pass|pwd|secret)[a-z_]*$/.test(value)) return false;
  if (form === 'setting') return !/^[,)]/.test(after);
  // A YAML value: the line ends with it, and it is not the name of a type.
  return form === 'field' && /^(?:\r?\n|$| #| -)/.test(after) && /^[a-z][a-z-]+$/.test(value);
}
