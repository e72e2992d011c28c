import type { VNode } from 'preact';
import type { CodeHit } from '../../../../code/search/hits.js';
import { counted } from '../../../../common/text.js';
import type { DefinitionKind, Ref } from '../../../../model/code.js';
import type { ZoomLevel } from '../../../../model/zoom.js';
import { OriginIcon } from '../memory/memory-row.js';
import { Row } from '../parts/panes.js';
import { addressOfItem } from '../route.js';
import { Source } from './source.js';

const MAX_HEADER_LINES = 5;

const LETTERS: Record<DefinitionKind, string> = {
  function: 'f',
  method: 'm',
  constructor: 'm',
  class: 'C',
  interface: 'I',
  type: 'T',
  enum: 'E',
  variable: 'v',
  constant: 'c',
  field: 'p',
  entry: '▸',
  module: '≡',
  section: '§',
};

export function Kind({ of }: { of: DefinitionKind }): VNode {
  return <span class="kind" role="img" aria-label={of} title={of} data-kind={of} data-letter={LETTERS[of]} />;
}

type Named = Pick<Ref, 'name' | 'qualifiedName'>;

/** How much of its start a name shares with another, in whole words. */
function sharedLength(name: string, others: readonly Named[]): number {
  const wordStarts = [...name.matchAll(/(?<=[^\p{L}\p{N}])[\p{L}\p{N}]|(?<=\p{Ll})\p{Lu}/gu)].map(({ index }) => index);
  const isShared = (end: number): boolean =>
    others.some((other) => other.name !== name && other.name.startsWith(name.slice(0, end)));
  return wordStarts.findLast(isShared) ?? 0;
}

/** Where there is no room for all of it, what its neighbours have too gives way: the class, and then the first words. */
export function QualifiedName({
  of: { name, qualifiedName },
  among = [],
}: {
  of: Named;
  among?: readonly Named[];
}): VNode {
  const start = qualifiedName.endsWith(name) ? qualifiedName.length - name.length + sharedLength(name, among) : 0;
  if (start === 0) return <span class="symbol">{qualifiedName}</span>;
  const owner = qualifiedName.slice(0, -name.length);
  return (
    <span class="symbol qualified">
      {owner && <span class="clipped owner">{owner}</span>}
      {start > owner.length && <span class="clipped">{qualifiedName.slice(owner.length, start)}</span>}
      <span class="clipped">{qualifiedName.slice(start)}</span>
    </span>
  );
}

/** The line to open a hit at. One that matches by its name is read from its top. */
export function matchOf({
  matchLine,
  startLine,
  endLine,
  snippet,
  snippetStartLine,
  name,
  literalLines,
}: CodeHit): number | undefined {
  const isHeader =
    matchLine - startLine < MAX_HEADER_LINES && snippet.split('\n')[matchLine - snippetStartLine]?.includes(name);
  const isWithin = matchLine >= startLine && matchLine <= endLine;
  return isWithin && (literalLines?.length || !isHeader) ? matchLine : undefined;
}

interface CodeRowProps {
  hit: CodeHit;
  level: ZoomLevel;
  isOpen: boolean;
  aside: VNode;
}

export function CodeRow({ hit, level, isOpen, aside }: CodeRowProps): VNode {
  const place = `${hit.path}:${hit.startLine}`;
  const counts = [
    hit.callerCount > 0 && counted(hit.callerCount, 'caller'),
    hit.memories.length > 0 && counted(hit.memories.length, 'memory', 'memories'),
  ];
  const isBrief = level === 'ultra-wide';
  return (
    <Row href={addressOfItem(hit.drilldownID, matchOf(hit))} isOpen={isOpen}>
      <span class="line">
        <Kind of={hit.kind} />
        <QualifiedName of={hit} />
        <span class="faint rest">{isBrief && place}</span>
        {aside}
      </span>
      {!isBrief && (
        <>
          <span class="faint clipped">{[place, ...counts].filter(Boolean).join(' · ')}</span>
          {hit.reason && <span class="reason">{hit.reason}</span>}
          {hit.summary && <span class="summary">{hit.summary}</span>}
          {hit.why && (
            <span class="line faint">
              <OriginIcon of={hit.why.origin} />
              <span class="summary">{hit.why.text}</span>
            </span>
          )}
          {level === 'wide' ? (
            hit.signature && <Source text={hit.signature} path={hit.path} />
          ) : (
            <Source text={hit.snippet} path={hit.path} firstLine={hit.snippetStartLine} />
          )}
        </>
      )}
    </Row>
  );
}
