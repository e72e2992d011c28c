// Codex reads every file through the shell, and the other agents read some that way.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { statsOf } from '../../common/checkout.js';
import { expandHome } from '../../common/roots.js';
import type { FileUse } from '../../protocol/hooks/messages.js';
import { linesShown } from './shell-lines.js';

const MAX_SCRIPT_LENGTH = 100_000;
/** The programs that show a file's text, in POSIX shells and in PowerShell. */
const READER = /^(?:cat|tac|bat|batcat|nl|head|tail|less|more|g?sed|[gm]?awk|cut|fold|pr|jq|yq|get-content|gc|type)$/;
const SHELL = /^(?:(?:ba|da|z)?sh|pwsh|powershell)$/;
/** What may stand before the program. */
const PREFIX = /^(?:\w+=.*|sudo|env|command|time|nice|timeout|\d+[sm]?|if|then|else|do|[{!])$/s;
const HEREDOC = /(?<!<)<<-?\s*['"]?([A-Za-z_]\w*)/;
/** A backslash that parts a Windows path, rather than escaping what follows. */
const WINDOWS_SEPARATOR = /\\(?=[\w.])/g;

/** A script's lines, without the text of its here-documents. */
function linesOf(script: string): string[] {
  const lines: string[] = [];
  let end: string | undefined;
  for (const line of script.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    if (end === undefined) {
      lines.push(line);
      end = HEREDOC.exec(line)?.[1];
    } else if (line.trim() === end) end = undefined;
  }
  return lines.filter(Boolean);
}

/** The words of each simple command in a line, without the files that output goes to. */
function commandsIn(line: string): string[][] {
  // Loaded on use, since most events have no command.
  const { parse }: typeof import('shell-quote') = createRequire(import.meta.url)('shell-quote');
  const commands: string[][] = [[]];
  let isTarget = false;
  // The parser throws at a `${` that it cannot expand.
  for (const token of parse(line.replace(WINDOWS_SEPARATOR, '/').replaceAll('${', '$_{'), { PWD: '.' })) {
    if (typeof token === 'string' || 'pattern' in token) {
      if (!isTarget) commands.at(-1)?.push(typeof token === 'string' ? token : token.pattern);
      isTarget = false;
    } else if ('op' in token && token.op !== '<') {
      isTarget = /^&?>|^<</.test(token.op);
      // A subshell's brackets stand as commands of their own, since its `cd` ends with it.
      if (!isTarget) commands.push([token.op === '||' ? ';' : token.op.slice(-1)], []);
    }
  }
  return commands;
}

function programOf(word: string): string {
  return word.replace(/^.*\/|\.exe$/gi, '').toLowerCase();
}

function withoutPrefix(words: string[]): string[] {
  return words.slice(words.findIndex((word) => !PREFIX.test(word)));
}

/** A command and those that its output is piped through. */
function pipelineAt(commands: readonly string[][], at: number): string[][] {
  const stages: string[][] = [];
  for (let next = at; next === at || commands[next - 1]?.[0] === '|'; next += 2) {
    const [first = '', ...args] = withoutPrefix(commands[next] ?? []);
    stages.push([programOf(first), ...args]);
  }
  return stages;
}

/** The files that a script, or a program with its arguments, shows when it is run in `folder`. */
export function filesReadBy(command: string | string[], folder: string): FileUse[] {
  const commands = Array.isArray(command)
    ? [command]
    : linesOf(command.slice(0, MAX_SCRIPT_LENGTH)).flatMap(commandsIn);
  const files: FileUse[] = [];
  let cwd = folder;
  const outer: string[] = [];
  for (const [at, words] of commands.entries()) {
    const [first = '', ...args] = withoutPrefix(words);
    const program = programOf(first);
    const absolute = (path: string): string => resolve(cwd, expandHome(path));
    if (first === '(') outer.push(cwd);
    else if (first === ')') cwd = outer.pop() ?? cwd;
    else if (/^(?:cd|pushd|set-location)$/.test(program)) cwd = absolute(args.at(-1) ?? '~');
    else if (SHELL.test(program) && args.some((arg) => /^-(?:\w*c|command)$/i.test(arg)))
      files.push(...filesReadBy(args.at(-1) ?? '', cwd));
    else if (program === 'git' && args.includes('show'))
      files.push(
        ...args.flatMap((arg) => /^[^-][^:]*:(.+)/.exec(arg)?.[1] ?? []).map((path) => ({ path: absolute(path) })),
      );
    // An option's value or a script is seldom also the name of a file.
    else if (READER.test(program))
      for (const path of args.map(absolute).filter((each) => statsOf(each)?.isFile()))
        files.push({ path, lines: linesShown(path, pipelineAt(commands, at)) });
  }
  return files;
}
