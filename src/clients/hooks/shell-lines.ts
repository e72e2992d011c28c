import type { LineRange } from '../../model/code.js';
import { fileLines, LAST_LINE } from './tool-lines.js';

/** What `head` and `tail` show by default. */
const DEFAULT_COUNT = 10;

const range = (startLine: number, endLine: number): LineRange[] => [{ startLine: Math.max(1, startLine), endLine }];

/** The lines of a file that one program picks, or undefined if it shows them all or this cannot tell. */
function picked(program: string, args: string, path: string): LineRange[] | undefined {
  if (/^g?sed$/.test(program) && /(?:^| )(?:-\w*n|--quiet)/.test(args)) {
    const ranges = [...args.matchAll(/(?:^|[ ;])(\d+)(?:, ?(\+?)(\d+|\$))? ?p\b/g)].flatMap(
      ([, from, plus, to = from]) =>
        range(Number(from), to === '$' ? LAST_LINE : Number(to) + (plus ? Number(from) : 0)),
    );
    return ranges.length > 0 ? ranges : undefined;
  }
  if (program.endsWith('awk')) {
    const [from, to] = [/NR ?(?:>=?|==) ?(\d+)/, /.*NR ?(?:<=?|==) ?(\d+)/].map((bound) => bound.exec(args)?.[1]);
    return from || to ? range(Number(from ?? 1), Number(to ?? LAST_LINE)) : undefined;
  }
  const counted = /(?:^| )(?:-n ?|--lines[= ]|-(?:totalcount|head|first|tail|last) |-)(\+?)(\d+)\b/i.exec(args);
  const count = Number(counted?.[2] ?? DEFAULT_COUNT);
  if (/(?:^| )-(?:c|n ?-)/.test(args)) return undefined;
  if (program === 'head' || / -(?:totalcount|head|first) /i.test(` ${args}`)) return range(1, count);
  if (program !== 'tail' && !/ -(?:tail|last) /i.test(` ${args}`)) return undefined;
  return range(counted?.[1] ? count : fileLines(path).length - count, LAST_LINE);
}

/** The lines of a file that reach the end of a pipeline. Each stage is a program and its arguments. */
export function linesShown(path: string, stages: readonly string[][]): LineRange[] | undefined {
  let shown: LineRange[] | undefined;
  for (const [program = '', ...args] of stages) {
    // After a search, line numbers are those of its output.
    if (!/^(?:cat|nl|bat|head|tail|g?sed|[gm]?awk|get-content|gc)$/.test(program)) break;
    const next = picked(program, args.join(' '), path);
    const [only, other] = shown ?? [];
    if (!next || other) continue;
    if (!only) shown = next;
    else if (program === 'head')
      shown = range(only.startLine, Math.min(only.endLine, only.startLine + (next[0]?.endLine ?? 0) - 1));
  }
  return shown;
}
