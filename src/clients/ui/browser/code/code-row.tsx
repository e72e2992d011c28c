import type { VNode } from 'preact';
import type { CodeHit } from '../../../../code/search/hits.js';
import { counted } from '../../../../common/text.js';
import type { DefinitionKind, Ref } from '../../../../model/code.js';
import type { ZoomLevel } from '../../../../model/zoom.js';
import { Row } from '../parts.js';
import { addressOfItem } from '../route.js';
import { Source } from './source.js';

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
  module: '≡',
  section: '§',
};

export function Kind({ of }: { of: DefinitionKind }): VNode {
  return <span class="kind" role="img" aria-label={of} title={of} data-kind={of} data-letter={LETTERS[of]} />;
}

/** Where there is no room for all of it, the class gives way, since the methods of one would all look alike. */
export function QualifiedName({ of: { name, qualifiedName } }: { of: Pick<Ref, 'name' | 'qualifiedName'> }): VNode {
  const owner = qualifiedName.endsWith(name) ? qualifiedName.slice(0, -name.length) : '';
  if (!owner) return <span class="symbol">{qualifiedName}</span>;
  return (
    <span class="symbol qualified">
      <span class="clipped">{owner}</span>
      <span class="clipped">{name}</span>
    </span>
  );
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
    <Row href={addressOfItem(hit.drilldownID)} isOpen={isOpen}>
      <span class="line">
        <Kind of={hit.kind} />
        <QualifiedName of={hit} />
        <span class="faint rest">{isBrief && place}</span>
        {aside}
      </span>
      {!isBrief && (
        <>
          <span class="faint clipped">{[place, ...counts].filter(Boolean).join(' · ')}</span>
          {hit.summary && <span class="summary">{hit.summary}</span>}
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
