import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { ListedMemory } from '../../../../model/memory-labels.js';
import { useTool } from '../api.js';
import { Notes } from '../parts/message.js';
import { Panes, usePinned } from '../parts/panes.js';
import { Answer, Empty } from '../parts/parts.js';
import { addressWith, go, type PageProps } from '../route.js';
import { MemoryDetail } from './memory-detail.js';
import { MemoryRow } from './memory-row.js';

/** The rest move up as these are dealt with. */
const QUEUE_LENGTH = 100;

export function ReviewPage({ params }: PageProps): VNode {
  const changed = useTool('memory_recall', { filter: 'freshness:stale,orphaned', limit: QUEUE_LENGTH });
  const pending = useTool('memory_recall', { filter: 'status:pending', limit: QUEUE_LENGTH });
  const listed = [...(changed.data?.results ?? []), ...(pending.data?.results ?? [])];
  // The lists lag a moment behind a write, and what was just dealt with must not be opened again meanwhile.
  const settled = useRef<string[]>([]);
  settled.current = settled.current.filter((id) => listed.some(({ drilldownID }) => drilldownID === id));
  const queue = listed.filter(({ drilldownID = '' }) => !settled.current.includes(drilldownID));
  const first = queue[0]?.drilldownID;
  const pinned = usePinned(first ? { open: first } : undefined, changed.isLoading || pending.isLoading);
  const open = params.open ?? pinned?.open;
  const advance = (): void => {
    const at = queue.findIndex(({ drilldownID }) => drilldownID === open);
    if (open) settled.current.push(open);
    go(addressWith({ open: (queue[at + 1] ?? queue[at - 1])?.drilldownID }), 'replace');
  };
  const rows = (title: string, { results, total }: { results: ListedMemory[]; total: number }): VNode => (
    <>
      <div class="toolbar">
        <h2>{title}</h2>
        <span class="faint">{total}</span>
      </div>
      {results.map((memory) => (
        <MemoryRow
          key={memory.id}
          memory={memory}
          href={addressWith({ open: memory.drilldownID })}
          isOpen={memory.drilldownID === open}
        />
      ))}
      {total > results.length && (
        <footer class="pager faint">{total - results.length} more follow as these are dealt with</footer>
      )}
    </>
  );
  if (!open && listed.length === 0 && changed.data && pending.data) {
    const { notes } = changed.data;
    return (
      <main class="page">
        <Notes notes={notes} />
        <Empty title={notes.length > 0 ? 'Nothing to review so far' : 'Nothing to review'}>
          <p>When code that a memory is about changes or goes, the memory waits here beside the change.</p>
        </Empty>
      </main>
    );
  }
  const list = (
    <>
      <Notes notes={changed.data?.notes} />
      <Answer of={changed}>{(page) => page.total > 0 && rows('Their code has changed', page)}</Answer>
      <Answer of={pending}>{(page) => page.total > 0 && rows('Suggested from conversations', page)}</Answer>
      {listed.length === 0 && changed.data && pending.data && <Empty title="Nothing left to review" />}
    </>
  );
  return (
    <Panes open={open} list={list}>
      {open && <MemoryDetail memoryId={open} onSettled={advance} />}
    </Panes>
  );
}
