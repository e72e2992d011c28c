import type { ComponentChildren, VNode } from 'preact';
import type { Origin } from '../../../../model/history.js';
import { isTurn } from '../../../../model/memory.js';
import type { ListedMemory } from '../../../../model/memory-labels.js';
import type { ZoomLevel } from '../../../../model/zoom.js';
import { Row } from '../parts/panes.js';
import { Badge, Time } from '../parts/parts.js';
import { addressOfItem } from '../route.js';

interface SummaryProps {
  memory: ListedMemory;
  level?: ZoomLevel;
  aside?: ComponentChildren;
}

const LETTERS: Record<Origin, string> = { memory: '◆', conversation: '“', commit: '●', document: '§' };

/** A memory, a turn, a commit and a document must not look alike. */
export function OriginIcon({ of }: { of: Origin }): VNode {
  return <span class="kind" role="img" aria-label={of} title={of} data-kind={of} data-letter={LETTERS[of]} />;
}

/** A memory that was made from a turn has its role too, but goes by its namespace. */
export function titleOf(memory: ListedMemory): string {
  return isTurn(memory) ? `${memory.speaker ?? memory.role ?? 'Someone'} said` : memory.namespace;
}

export function MemorySummary({ memory, level = 'normal', aside }: SummaryProps): VNode {
  const { content, excerpt, status, freshness, tags } = memory;
  const isBrief = level === 'ultra-wide';
  return (
    <>
      <span class="line">
        <OriginIcon of={isTurn(memory) ? 'conversation' : 'memory'} />
        {isBrief ? (
          <span class="rest">{content}</span>
        ) : (
          <>
            <span class="namespace">{titleOf(memory)}</span>
            <span class="faint rest">
              <Time at={memory.occurredAt} />
              {tags.length > 0 && ` · ${tags.join(', ')}`}
            </span>
          </>
        )}
        <Badge of={status === 'active' ? undefined : status} />
        <Badge of={freshness === 'fresh' ? undefined : freshness} />
        {aside}
      </span>
      {!isBrief && (
        <span
          class={level === 'close' || level === 'macro' ? 'prose' : 'prose brief'}
          data-quoted={isTurn(memory) || undefined}
        >
          {excerpt ?? content}
        </span>
      )}
    </>
  );
}

export function MemoryRow({ href, isOpen, ...summary }: SummaryProps & { href?: string; isOpen?: boolean }): VNode {
  return (
    <Row href={href ?? addressOfItem(summary.memory.drilldownID)} isOpen={isOpen}>
      <MemorySummary {...summary} />
    </Row>
  );
}
