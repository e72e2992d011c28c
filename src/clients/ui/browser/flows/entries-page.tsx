// What the world outside can set off in the project: routes, commands, events, jobs and procedures.
import type { VNode } from 'preact';
import { ENTRY_TYPES, type EntryType } from '../../../../model/entries.js';
import { useTool } from '../api.js';
import { Item } from '../item.js';
import { SearchField } from '../parts/fields.js';
import { Notes } from '../parts/message.js';
import { offsetIn, Pager, Panes, Row, usePinned } from '../parts/panes.js';
import { Answer, Empty } from '../parts/parts.js';
import { addressWith, go, type PageProps } from '../route.js';
import { Flow } from './flow.js';

const PAGE_SIZE = 200;
const TITLES: Record<EntryType, string> = {
  route: 'Routes',
  command: 'Commands',
  event: 'Events',
  job: 'Jobs',
  rpc: 'Procedures',
};

export function EntriesPage({ params }: PageProps): VNode {
  const { q = '', open } = params;
  const query = useTool('code_map', {
    view: 'entries',
    query: q.trim() || undefined,
    limit: PAGE_SIZE,
    offset: offsetIn(params),
  });
  const listing = query.data && 'entries' in query.data ? query.data : undefined;
  const first = listing?.entries[0]?.drilldownID;
  const pinned = usePinned(first ? { open: first } : undefined, query.isLoading);
  const entry = params.entry ?? pinned?.open;
  const filter = (q: string): void =>
    go(addressWith({ q, from: undefined, entry: undefined, open: undefined }), 'replace');
  if (listing?.total === 0 && !q && !query.isLoading) {
    return (
      <main class="page">
        <Notes notes={listing.notes} />
        <Empty title="No entry points were found">
          <p>
            Routes, commands, event handlers and scheduled jobs are listed here, each with the calls that it sets off.
          </p>
        </Empty>
      </main>
    );
  }
  const list = (
    <>
      <div class="toolbar">
        <SearchField label="Filter: POST, /orders, command" shortcut="f" value={q} onPause={filter} />
      </div>
      <Answer of={{ ...query, data: listing }}>
        {({ entries, counts, total, notes }) => (
          <>
            <Notes notes={notes} />
            {ENTRY_TYPES.filter((type) => entries.some((each) => each.type === type)).map((type) => (
              <div class="group" key={type}>
                <h2 class="path">
                  {TITLES[type]} <span class="aside">{counts[type]}</span>
                </h2>
                {entries
                  .filter((each) => each.type === type)
                  .map(({ drilldownID, label, handlers }) => (
                    <Row
                      key={drilldownID + label}
                      href={addressWith({ entry: drilldownID, open: undefined, depth: undefined })}
                      isOpen={drilldownID === entry}
                    >
                      <span class="line" title={label}>
                        {type === 'route' && (
                          <span class="verb" data-verb={label.split(' ')[0]}>
                            {label.split(' ')[0]}
                          </span>
                        )}
                        <span class="symbol">{label.slice(label.indexOf(' ') + 1)}</span>
                        <span class="faint rest">{handlers.at(-1)?.name}</span>
                      </span>
                    </Row>
                  ))}
              </div>
            ))}
            <Pager size={PAGE_SIZE} total={total} of={['entry point']} />
          </>
        )}
      </Answer>
    </>
  );
  return (
    <Panes open={open ?? entry} list={list}>
      {open ? (
        <>
          <a class="back" href={addressWith({ open: undefined })}>
            ← The flow of calls
          </a>
          <Item reference={open} />
        </>
      ) : (
        entry && <Flow entry={entry} depth={Number(params.depth) || undefined} />
      )}
    </Panes>
  );
}
