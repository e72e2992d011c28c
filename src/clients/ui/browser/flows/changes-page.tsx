// What the uncommitted changes, or those since a commit, affect.
import type { VNode } from 'preact';
import { useTool } from '../api.js';
import { Kind, QualifiedName } from '../code/code-row.js';
import { countOf } from '../code/links.js';
import { Item } from '../item.js';
import { SearchField } from '../parts/fields.js';
import { Panes, Row } from '../parts/panes.js';
import { Answer, Badge } from '../parts/parts.js';
import { addressOfItem, addressWith, go, type PageProps } from '../route.js';
import { Impact } from './impact.js';

const LIMIT = 500;

export function ChangesPage({ params: { since = '', open } }: PageProps): VNode {
  const base = since.trim() || 'HEAD';
  const query = useTool('trace_code', { since: base, limit: LIMIT });
  const { changed = [], changedCount = 0 } = query.data ?? {};
  const list = (
    <>
      <div class="toolbar">
        <SearchField
          label="Compare with"
          placeholder="Compare with HEAD, or type a branch or commit"
          shortcut="f"
          value={since}
          onPause={(since) => go(addressWith({ since, open: undefined }), 'replace')}
        />
      </div>
      <div class="answer" aria-busy={query.isLoading}>
        {changed.length > 0 && (
          <Row href={addressWith({ open: undefined })} isOpen={!open}>
            <span class="namespace">Impact and tests</span>
          </Row>
        )}
        {[...new Set(changed.map(({ path }) => path))].map((path) => (
          <div class="group" key={path}>
            <span class="path">{path}</span>
            {changed
              .filter((ref) => ref.path === path)
              .map((ref, at) => (
                <Row
                  key={ref.drilldownID ?? at}
                  href={ref.drilldownID && addressOfItem(ref.drilldownID)}
                  isOpen={open !== undefined && ref.drilldownID === open}
                >
                  <span class="line">
                    <Kind of={ref.kind} />
                    {ref.qualifiedName === path ? <span class="faint">top level</span> : <QualifiedName of={ref} />}
                    <span class="rest" />
                    <Badge of={ref.change} />
                  </span>
                </Row>
              ))}
          </div>
        ))}
        {changedCount > changed.length && (
          <footer class="pager faint">The first {countOf(changed.length, changedCount)}</footer>
        )}
      </div>
    </>
  );
  return (
    <Panes open={open} list={list}>
      {open ? <Item reference={open} /> : <Answer of={query}>{(trace) => <Impact trace={trace} base={base} />}</Answer>}
    </Panes>
  );
}
