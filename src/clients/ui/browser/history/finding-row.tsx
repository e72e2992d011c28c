import type { ComponentChildren, VNode } from 'preact';
import type { MemoryHit } from '../../../../drilldown/memory/hits.js';
import type { ZoomLevel } from '../../../../model/zoom.js';
import { OriginIcon } from '../memory/memory-row.js';
import { Row } from '../parts/panes.js';
import { Badge, Time } from '../parts/parts.js';
import { addressOfItem } from '../route.js';

interface FindingRowProps {
  hit: MemoryHit;
  level: ZoomLevel;
  isOpen: boolean;
  aside: ComponentChildren;
}

/** The line at which a document matches. */
export function passageOf({ origin, source = '' }: MemoryHit): number | undefined {
  return origin === 'document' ? Number(source.split(':').at(-1)) : undefined;
}

/** A commit or a passage of a document that a search found. Its text begins with its subject or title. */
export function FindingRow({ hit, level, isOpen, aside }: FindingRowProps): VNode {
  const [title, ...body] = hit.content.split('\n');
  const isCommit = hit.origin === 'commit';
  return (
    <Row href={addressOfItem(hit.drilldownID, passageOf(hit))} isOpen={isOpen}>
      <span class="line">
        <OriginIcon of={isCommit ? 'commit' : 'document'} />
        <strong class="rest" title={title}>
          {title}
        </strong>
        <Badge of={hit.outdated && (isCommit ? 'reverted' : 'superseded')} />
        {aside}
      </span>
      {level !== 'ultra-wide' && (
        <>
          <span class="faint clipped">
            {isCommit ? (
              <>
                Commit by {hit.author}, <Time at={hit.occurredAt} />
              </>
            ) : (
              hit.source
            )}
          </span>
          {body.length > 0 && (
            <span class={level === 'close' || level === 'macro' ? undefined : 'summary'}>
              {hit.excerpt ?? body.join(' ')}
            </span>
          )}
        </>
      )}
    </Row>
  );
}
