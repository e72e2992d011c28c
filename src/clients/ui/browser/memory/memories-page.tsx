import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { DOMAINS, MEMORY_TYPES, NAMESPACES, STATUSES } from '../../../../model/memory.js';
import { useTool } from '../api.js';
import { Item } from '../item.js';
import { Choice, SearchField } from '../parts/fields.js';
import { Notes } from '../parts/message.js';
import { offsetIn, Pager, Panes, usePinned } from '../parts/panes.js';
import { Answer, Empty } from '../parts/parts.js';
import { addressOf, addressWith, go, type PageProps, type Params } from '../route.js';
import { storedDraft } from './drafts.js';
import { readFilter } from './filter.js';
import { MemoryForm } from './memory-form.js';
import { MemoryRow } from './memory-row.js';

const PAGE_SIZE = 50;
const DAYS = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });

export function MemoriesPage({ params }: PageProps): VNode {
  const { q = '', ns, status, type, domain } = params;
  const offset = offsetIn(params);
  const { query, terms, period } = useMemo(() => readFilter(q, Date.now()), [q]);
  const chosen = Object.entries({ ns, status, type, domain }).flatMap(([key, value]) =>
    value ? `${key}:${value}` : [],
  );
  const request = { query, filter: [...chosen, ...terms].join(' ') };
  const page = useTool('memory_recall', { ...request, limit: PAGE_SIZE, offset });
  const first = page.data?.results[0]?.drilldownID;
  const pinned = usePinned(first ? { open: first } : undefined, page.isLoading);
  const open = params.open ?? pinned?.open;
  const narrow = (changes: Params): void =>
    go(addressWith({ ...changes, from: undefined, open: undefined }), 'replace');
  const list = (
    <>
      <div class="toolbar">
        <SearchField
          label="Filter: words, yesterday, tag:billing"
          shortcut="f"
          value={q}
          onPause={(q) => narrow({ q })}
        />
        <a class="button" href={addressWith({ open: 'new' })} aria-keyshortcuts="n">
          {open !== 'new' && storedDraft() ? 'Unsaved draft' : 'New'}
        </a>
        <div class="choices">
          <Choice
            label="Namespace"
            none="Namespace"
            options={NAMESPACES}
            value={params.ns}
            onChoose={(ns) => narrow({ ns })}
          />
          <Choice
            label="Type"
            none="Type"
            options={MEMORY_TYPES}
            value={params.type}
            onChoose={(type) => narrow({ type })}
          />
          <Choice
            label="Domain"
            none="Domain"
            options={DOMAINS}
            value={params.domain}
            onChoose={(domain) => narrow({ domain })}
          />
          <Choice
            label="Status"
            none="Active"
            options={STATUSES.slice(1)}
            value={params.status}
            onChoose={(status) => narrow({ status })}
          />
        </div>
        {period && <output class="faint">Recorded {DAYS.formatRange(period.start, period.end - 1)}</output>}
      </div>
      <Answer of={page}>
        {({ results, total, notes }) => (
          <>
            <Notes notes={notes} />
            {results.map((memory) => (
              <MemoryRow key={memory.id} memory={memory} isOpen={memory.drilldownID === open} />
            ))}
            {results.length === 0 ? (
              <NoMemories isNarrowed={Boolean(request.query || request.filter || offset)} />
            ) : (
              <Pager size={PAGE_SIZE} total={total} of={['memory', 'memories']} />
            )}
          </>
        )}
      </Answer>
    </>
  );
  return (
    <Panes open={open} list={list}>
      {open === 'new' ? (
        <>
          <h1>New memory</h1>
          <MemoryForm
            onClose={(id) => go(addressWith({ open: id && `m_${id}` }), 'replace')}
            onReopen={() => go(addressOf('memories', { open: 'new' }))}
          />
        </>
      ) : (
        open && <Item reference={open} />
      )}
    </Panes>
  );
}

function NoMemories({ isNarrowed }: { isNarrowed: boolean }): VNode {
  return isNarrowed ? (
    <Empty title="No memory matches">
      <a href={addressOf('memories')}>Clear the filters</a>
    </Empty>
  ) : (
    <Empty title="No memories yet">
      <p>
        Agents save decisions and fixes here as they work. Press <kbd>n</kbd> to write one yourself.
      </p>
    </Empty>
  );
}
