import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RefEdge } from '../../../../model/code.js';
import { addressOfItem, route } from '../route.js';
import { type HighlightedSpan, highlight } from './highlight.js';
import type { Mark } from './mark.js';

const LINES_AT_ONCE = 600;

interface SourceProps {
  text: string;
  path: string;
  /** Without it, lines are not numbered. */
  firstLine?: number;
  /** Calls in this text, which become links. */
  calls?: readonly RefEdge[];
  mark?: Mark;
  /** Whether it is what the page is about, and so is as long on a return as it was left. */
  isMain?: boolean;
}

function sharedIndent(text: string): number {
  return text.split('\n').reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
}

/** A method is easier to read without the indentation of its class. */
function dedented(text: string): string {
  const shared = sharedIndent(text);
  return text
    .split('\n')
    .map((line) => line.slice(shared))
    .join('\n');
}

function indentOf(tokens: readonly HighlightedSpan[] = []): Record<string, number> {
  return {
    '--indent': Math.max(
      0,
      tokens
        .map(({ text }) => text)
        .join('')
        .replaceAll('\t', '    ')
        .search(/\S/),
    ),
  };
}

function drawn(tokens: readonly HighlightedSpan[], calls: readonly RefEdge[] = []): ComponentChildren {
  const targetOf = (word: string): RefEdge['to'] | undefined => {
    const [first, ...others] = calls.filter(({ name }) => name === word);
    // Two calls of one name on a line cannot be told apart.
    return others.every(({ to }) => to.drilldownID === first?.to.drilldownID) ? first?.to : undefined;
  };
  const linked = (word: string): ComponentChildren => {
    const target = targetOf(word);
    if (!target) return word;
    return (
      <a href={addressOfItem(target.drilldownID)} title={`${target.path}:${target.startLine}`}>
        {word}
      </a>
    );
  };
  return tokens.map(({ text, scope }) => {
    const isCode = calls.length > 0 && scope !== 'string' && scope !== 'comment';
    const content = isCode ? text.split(/([\p{L}\p{N}_$]+)/u).map(linked) : text;
    return scope ? <span data-scope={scope}>{content}</span> : content;
  });
}

export function Source({ text, path, firstLine, calls = [], mark, isMain }: SourceProps): VNode {
  const lines = useMemo(() => highlight(dedented(text), path), [text, path]);
  const { visit } = route.value;
  const [asked, setAsked] = useState(0);
  const { line: from = 0, endLine: to = from } = mark ?? {};
  const count = Math.max(asked, (isMain && visit.linesShown) || 0, LINES_AT_ONCE + Math.max(0, to - (firstLine ?? 1)));
  const showMore = (): void => {
    if (isMain) visit.linesShown = count + LINES_AT_ONCE;
    setAsked(count + LINES_AT_ONCE);
  };
  // Marking every line that is shown would tell nothing.
  const marksAll = to > from && from <= (firstLine ?? 1) && to - from + 1 >= lines.length;
  const block = useRef<HTMLPreElement>(null);
  // Once for each visit: an edit must not move the page, and a return has a place of its own.
  const revealed = useRef<unknown>(undefined);
  useLayoutEffect(() => {
    const marked = block.current?.querySelector('.marked');
    if (!marked || revealed.current === visit || visit.isReturn) return;
    revealed.current = visit;
    // After its pane has gone to the top for a new item.
    queueMicrotask(() => {
      const { top, bottom } = marked.getBoundingClientRect();
      marked.scrollIntoView({ block: top < 0 || bottom > innerHeight ? 'center' : 'nearest' });
    });
  });
  // Any news draws the page again, which would be slow for a thousand lines.
  const links = String(calls.map(({ line, name, to }) => [line, name, to.drilldownID, to.startLine]));
  const rows = useMemo(
    () =>
      lines.slice(0, count).map((tokens, at) => {
        const number = firstLine && firstLine + at;
        return (
          <code
            key={number ?? at}
            style={indentOf(tokens)}
            data-line={number}
            class={number && number >= from && number <= to && !marksAll ? 'marked' : undefined}
          >
            {drawn(
              tokens,
              calls.filter(({ line }) => line === number),
            )}
            {'\n'}
          </code>
        );
      }),
    [lines, firstLine, count, from, to, links, links && visit],
  );
  return (
    <>
      <pre class="source" ref={block}>
        {rows}
      </pre>
      {lines.length > count && (
        <button type="button" class="more" onClick={showMore}>
          Show more of its {lines.length.toLocaleString('en')} lines
        </button>
      )}
    </>
  );
}

/**
 * A unified diff whose hunks begin with `@@ line N @@`. A hunk may begin inside a string or a comment, so its lines are
 * coloured as part of `code`, which starts at `firstLine`.
 */
export function Diff({
  diff,
  path,
  code,
  firstLine,
}: {
  diff: string;
  path: string;
  code: string;
  firstLine: number;
}): VNode {
  const rows = diff.split('\n');
  const lines = highlight(dedented(code), path);
  const indent = sharedIndent(code);
  let next = 0;
  return (
    <pre class="source diff">
      {rows.map((row, at) => {
        const hunkStart = /^@@ line (\d+)/.exec(row)?.[1];
        if (hunkStart) next = Number(hunkStart);
        if (hunkStart) return at > 0 && <code key={at} data-line="⋯" />;
        const former = row.slice(1 + Math.min(indent, Math.max(0, row.slice(1).search(/\S/))));
        const tokens = (row[0] !== '-' && lines[next - firstLine]) || highlight(former, path)[0] || [];
        const content = [drawn(tokens), '\n'];
        return (
          <code key={at} style={indentOf(tokens)} data-sign={row[0]} data-line={row[0] === '-' ? '' : next++}>
            {row[0] === '+' ? <ins>{content}</ins> : row[0] === '-' ? <del>{content}</del> : content}
          </code>
        );
      })}
    </pre>
  );
}
