// Whether a shell command failed, and the lines that say how.
import { stripVTControlCharacters } from 'node:util';

const MAX_SCANNED = 100_000;
const LINE = { length: 300, first: 2, last: 3 };
const OUTPUT_KEYS = ['llmContent', 'text_result_for_llm', 'textResultForLlm', 'output', 'stdout', 'stderr'];
const EXIT_CODE = /^Exit code:? (\d+)$|exited with (?:exit )?code (\d+)>?$/im;
const WRAPPING = /^(?:<\/?untrusted_context>|Exit code:? \d+|Process Group PGID: .*|Error: \(none\))$|^Output: /gim;
/** As compilers, test runners and system tools begin or word a complaint. */
const ERROR_LINE =
  /\b[A-Z]\w*(?:Error|Exception)\b(?::|$)|(?:^|: |\] )(?:[Ee]rror|ERROR|[Ff]atal(?: error)?|FATAL|panic)(?: ?\[?[A-Z]+\d+\]?)?:|^(?:E {2,}|npm (?:ERR!|error) |(?:--- )?FAIL(?:ED)?\b.{4})|\bE[A-Z]{4,}\b[:, ]|\bpanicked at\b|\b(?:command not found|No such file or directory|[Pp]ermission denied|[Cc]onnection refused|Segmentation fault|undefined reference|address already in use)\b/;
const COMPLAINT =
  /\b(?:error|fail(?:ed|ure)?|cannot|can't|could not|couldn't|unable|invalid|missing|denied|refused|undefined|unknown|not found|timed out|expected)\b/i;
/** These print errors that are only text in a file, a log or a diff. */
const SHOWS_TEXT =
  /(?:^|[;&(\n]|\|\|)[ \t]*(?:cat|nl|head|tail|sed|awk|less|e?grep|rg|ag|jq|gh|git (?:-\S+ (?:\S+ )?)?(?:log|show|diff|grep|blame)|Get-Content|Select-String)\s/;

function parsed(result: unknown): unknown {
  try {
    // Cursor gives an object as text.
    return typeof result === 'string' && result.startsWith('{"') ? JSON.parse(result) : result;
  } catch {
    return result;
  }
}

function outputOf(result: unknown): string {
  const texts = typeof result === 'string' ? [result] : OUTPUT_KEYS.map((key) => Object(result)[key]);
  const whole = texts.filter((text) => typeof text === 'string').join('\n');
  const ends =
    whole.length > MAX_SCANNED ? `${whole.slice(0, MAX_SCANNED / 2)}\n${whole.slice(-MAX_SCANNED / 2)}` : whole;
  return stripVTControlCharacters(ends);
}

/**
 * The lines of a command's output that say what went wrong, if anything did. Codex gives no exit code, and a pipe into
 * `tail` hides it, so then the output decides.
 */
export function errorLinesIn(fields: Record<string, unknown>): string[] {
  const args = Object(fields.tool_input);
  const command = [args.command ?? args.cmd ?? []].flat().join(' ').slice(0, MAX_SCANNED);
  if (!command || command.startsWith('*** Begin Patch') || fields.is_interrupt) return [];
  const result = parsed(
    fields.error ?? fields.error_message ?? fields.tool_response ?? fields.tool_output ?? fields.tool_result,
  );
  const output = outputOf(result);
  const code = Object(result).exitCode ?? Object(result).exit_code ?? EXIT_CODE.exec(output)?.slice(1).find(Boolean);
  const hasFailed = Boolean(fields.error ?? fields.error_message) || Number(code ?? 0) !== 0;
  const isSound = code !== undefined && !command.includes('|');
  const showsText = SHOWS_TEXT.test(command) || /^@@ -\d/m.test(output);
  if (!hasFailed && (isSound || showsText)) return [];

  const lines = output
    .replace(WRAPPING, '')
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, LINE.length));
  const worded = [...new Set(lines)].filter((line) => /\p{L}{3}/u.test(line));
  const errors = worded.filter((line) => ERROR_LINE.test(line));
  const telling = worded.filter((line) => ERROR_LINE.test(line) || COMPLAINT.test(line));
  const chosen =
    errors.length > 1 || !hasFailed || showsText ? errors : telling.length > 0 ? telling : worded.slice(-LINE.last);
  return [...new Set([...chosen.slice(0, LINE.first), ...errors.slice(-1), ...chosen.slice(-LINE.last)])];
}
