import type { VNode } from 'preact';
import type { CommitView } from '../../../../drilldown/history/view.js';
import { Kind } from '../code/code-row.js';
import { Box, countOf } from '../code/links.js';
import { Notes } from '../parts/message.js';
import { Row } from '../parts/panes.js';
import { Badge, Notice, Section, Time } from '../parts/parts.js';
import { addressOfItem } from '../route.js';

export function CommitDetail({ view }: { view: CommitView }): VNode {
  const { target, definitions, files, fileCount, notes } = view;
  const changed = definitions.map(({ drilldownID, kind, qualifiedName, path, change }, at) => (
    <Row key={at} href={drilldownID && addressOfItem(drilldownID)}>
      <span class="line">
        <Kind of={kind} />
        <span class="symbol">{qualifiedName}</span>
        <span class="faint rest">
          {path}
          {!drilldownID && change !== 'deleted' && ', since moved or removed'}
        </span>
        <Badge of={change} />
      </span>
    </Row>
  ));
  const paths = files.map(({ path, drilldownID }) => (
    <Row key={path} href={drilldownID && addressOfItem(drilldownID)}>
      <span class={drilldownID ? 'symbol' : 'symbol faint'}>{path}</span>
    </Row>
  ));
  return (
    <>
      <p class="crumbs faint">
        Commit <code>{target.commit.slice(0, 10)}</code> by {target.author}, <Time at={target.date} />
      </p>
      <h1>{target.subject}</h1>
      <Notes notes={notes} />
      {target.revertedBy && (
        <Notice>
          <p>
            It was undone by <a href={addressOfItem(target.revertedBy)}>a later commit</a>.
          </p>
        </Notice>
      )}
      {target.body && <p class="prose lead">{target.body}</p>}
      {changed.length > 0 && (
        <Section title="Definitions that it changed" aside={changed.length}>
          <Box rows={changed} />
        </Section>
      )}
      {paths.length > 0 && (
        <Section title="Files" aside={countOf(paths.length, fileCount)}>
          <Box rows={paths} />
        </Section>
      )}
    </>
  );
}
