import type { VNode } from 'preact';
import type { Trace } from '../../../../code/trace/result.js';
import { Box, countOf, Lines, MemoryLinks, SiteRow } from '../code/links.js';
import { Notes } from '../parts/message.js';
import { Row } from '../parts/panes.js';
import { Empty, Figure, Section } from '../parts/parts.js';
import { toast } from '../parts/writes.js';
import { addressOfItem } from '../route.js';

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

/** What the changes since `base` affect, and the tests to run. */
export function Impact({ trace, base }: { trace: Trace; base: string }): VNode {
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
  const testRow = (path: string): VNode => (
    <Row key={path} href={addressOfItem(path)}>
      <span class="line">
        <span class="symbol">{path}</span>
        <span class="faint rest">
          {trace.possibleTestFiles.includes(path) && 'may reach it'}
          {trace.tests.flatMap((test) => (test.path === path && test.kind !== 'module' ? test.name : [])).join(', ')}
        </span>
      </span>
    </Row>
  );
  // Fixtures and helpers are reached too, and no command runs those.
  const toRun = testCommands.length > 0 ? testCommands.flatMap(({ files }) => files) : testFiles;
  return (
    <>
      <h1>{base === 'HEAD' ? 'Uncommitted changes' : `Changes since ${base}`}</h1>
      <Notes notes={notes} />
      <div class="figures">
        <Figure count={changedCount} of="change" />
        <Figure count={reached.size} of="definition affected" plural="definitions affected" />
        <Figure count={toRun.length} of="test file" />
      </div>
      {(trace.total > edges.length || trace.goesDeeper) && (
        <p class="faint">These are the nearest. The changes reach further than is listed here.</p>
      )}
      <Section title="Tests to run" aside={testFiles.length > 1 && 'nearest first'}>
        {testFiles.length === 0 && <p class="faint">No test is known to reach these changes.</p>}
        {testCommands.map(({ command }) => (
          <Command key={command} text={command} />
        ))}
        {testFiles.length > 0 && <Box shown={6} rows={toRun.map(testRow)} />}
        {testFiles.length > toRun.length && (
          <details>
            <summary>Other test code that is reached</summary>
            <Box rows={testFiles.filter((path) => !toRun.includes(path)).map(testRow)} />
          </details>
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
