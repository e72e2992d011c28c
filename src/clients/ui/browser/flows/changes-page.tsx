// What the uncommitted changes, or those since a commit, affect.
import type { VNode } from 'preact';
import type { Trace } from '../../../../code/trace/result.js';
import { counted } from '../../../../common/text.js';
import { useTool } from '../api.js';
import { Kind, QualifiedName } from '../code/code-row.js';
import { Box, countOf, Lines, MemoryLinks, SiteRow } from '../code/links.js';
import { Item } from '../item.js';
import { SearchField } from '../parts/fields.js';
import { Notes } from '../parts/message.js';
import { Panes, Row } from '../parts/panes.js';
import { Answer, Badge, Empty, Figure, Section } from '../parts/parts.js';
import { toast } from '../parts/writes.js';
import { addressOfItem, addressWith, go, type PageProps } from '../route.js';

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

function Command({ text }: { text: string }): VNode {
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => toast.set({ text: 'Copied.' }));
  return (
    <div class="command">
      <code>{text}</code>
      <button type="button" onClick={copy}>
        Copy
      </button>
    </div>
  );
}

function Impact({ trace, base }: { trace: Trace; base: string }): VNode {
  const { changedCount = 0, testFiles, testCommands, mentions, unresolved, edges, notes } = trace;
  if (changedCount === 0) {
    return (
      <>
        <Notes notes={notes} />
        <Empty title={base === 'HEAD' ? 'No uncommitted changes' : `No changes since ${base}`}>
          <p>As you edit, this page shows what your changes affect, and which tests to run.</p>
        </Empty>
      </>
    );
  }
  // Each definition once, by the edge that reached it first. The tests have a list of their own.
  const reached = new Map<string | undefined, Trace['edges'][number]>();
  for (const edge of edges) {
    const { drilldownID, path } = edge[edge.reaches];
    if (!reached.has(drilldownID) && !testFiles.includes(path)) reached.set(drilldownID, edge);
  }
  const affected = (title: string, isWanted: (depth: number) => boolean): VNode | false => {
    const rows = [...reached.values()]
      .filter(({ depth }) => isWanted(depth))
      .map(({ from, to, reaches, line, name }) => {
        const [site, cause] = reaches === 'from' ? [{ ...from, line }, to] : [to, from];
        return (
          <SiteRow
            key={site.drilldownID}
            site={site}
            uses={reaches === 'from' ? name : undefined}
            aside={<span class="score clipped">through {cause.name}</span>}
          />
        );
      });
    return (
      rows.length > 0 && (
        <Section title={title} aside={rows.length}>
          <Box rows={rows} />
        </Section>
      )
    );
  };
  const unrun = testFiles.length - new Set(testCommands.flatMap(({ files }) => files)).size;
  return (
    <>
      <h1>{base === 'HEAD' ? 'Uncommitted changes' : `Changes since ${base}`}</h1>
      <Notes notes={notes} />
      <div class="figures">
        <Figure count={changedCount} of="change" />
        <Figure count={reached.size} of="definition affected" plural="definitions affected" />
        <Figure count={testFiles.length} of="test file" />
      </div>
      {(trace.total > edges.length || trace.goesDeeper) && (
        <p class="faint">These are the nearest. The changes reach further than is listed here.</p>
      )}
      <Section title="Tests to run" aside={testFiles.length > 1 && 'nearest first'}>
        {testFiles.length === 0 && <p class="faint">No test is known to reach these changes.</p>}
        {testCommands.map(({ command }) => (
          <Command key={command} text={command} />
        ))}
        {testCommands.length > 0 && unrun > 0 && (
          <p class="faint">That leaves out {counted(unrun, 'file')} of those below.</p>
        )}
        {testFiles.length > 0 && (
          <Box
            shown={6}
            rows={testFiles.map((path) => (
              <Row key={path} href={addressOfItem(path)}>
                <span class="line">
                  <span class="symbol">{path}</span>
                  <span class="faint rest">
                    {trace.tests
                      .flatMap((test) => (test.path === path && test.kind !== 'module' ? test.name : []))
                      .join(', ')}
                  </span>
                </span>
              </Row>
            ))}
          />
        )}
      </Section>
      <MemoryLinks of={trace.memories} />
      {affected('Affected directly', (depth) => depth === 1)}
      {affected('Affected through those', (depth) => depth > 1)}
      {unresolved.length > 0 && (
        <Section title="Calls that may lead to them" aside={countOf(unresolved.length, trace.unresolvedCount)}>
          <Lines of={unresolved} />
        </Section>
      )}
      {mentions.length > 0 && (
        <Section title="Named without an edge" aside={countOf(mentions.length, trace.mentionCount)}>
          <Lines of={mentions} />
        </Section>
      )}
    </>
  );
}
