import type { VNode } from 'preact';
import type { CodeView, RelatedRef } from '../../../../drilldown/code/view.js';
import { lastPart } from '../format.js';
import { Notes } from '../parts/message.js';
import { Row } from '../parts/panes.js';
import { Badge, Section } from '../parts/parts.js';
import { addressOfItem } from '../route.js';
import { MemoryLinks } from './links.js';

export const relatedAs = ({ related }: CodeView, wanted: RelatedRef['relation']): RelatedRef[] =>
  related.filter(({ relation }) => relation === wanted);

export function Breadcrumbs({ view: { root, target }, isFolder }: { view: CodeView; isFolder?: boolean }): VNode {
  const parts = target.path === '.' ? [] : target.path.split('/');
  return (
    <nav class="crumbs" aria-label="Path">
      <a href={addressOfItem('./')}>{lastPart(root)}</a>
      {parts.map((part, at) => {
        const path = parts.slice(0, at + 1).join('/');
        return (
          <a key={path} href={addressOfItem(isFolder || path !== target.path ? `${path}/` : path)}>
            {part}
          </a>
        );
      })}
    </nav>
  );
}

export function Folder({ view }: { view: CodeView }): VNode {
  // Subfolders are only in the outline's text.
  const folders = [...view.content.matchAll(/^(.+\/) \(([\d,]+ files?)\)$/gm)];
  const definitions = relatedAs(view, 'definition');
  const entries = [
    ...folders.map(([, path = '', size]) => ({ id: path, name: `${lastPart(path)}/`, about: size })),
    ...relatedAs(view, 'file').map(({ drilldownID, path }) => {
      const names = definitions.filter((each) => each.path === path).map(({ name }) => name);
      return { id: drilldownID, name: lastPart(path), about: names.join(', ') };
    }),
  ];
  return (
    <>
      <Breadcrumbs view={view} isFolder />
      <h1 class="symbol">
        {lastPart(view.target.path === '.' ? view.root : view.target.path)} <Badge of="folder" />
      </h1>
      <Notes notes={view.notes} />
      <Section title="Contents" aside={entries.length}>
        <div class="box dense">
          {entries.map(({ id, name, about }) => (
            <Row key={id} href={addressOfItem(id)}>
              <span class="line">
                <span class="symbol">{name}</span>
                <span class="faint rest">{about}</span>
              </span>
            </Row>
          ))}
        </div>
      </Section>
      <MemoryLinks of={view.memories} />
    </>
  );
}
