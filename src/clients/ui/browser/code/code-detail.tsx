import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { CodeView } from '../../../../drilldown/code/view.js';
import type { Opened } from '../../../../tools/code/open-reference.js';
import { isMissing, useTool } from '../api.js';
import { CommitDetail } from '../history/commit-detail.js';
import { Message } from '../parts/message.js';
import { Answer } from '../parts/parts.js';
import { addressOfItem, route } from '../route.js';
import { Definition } from './definition.js';
import { Folder } from './folder.js';
import { Links } from './links.js';
import { type Mark, placeMark } from './mark.js';

function definitionIn(view: Opened | undefined): CodeView | undefined {
  return view?.type === 'code' && view.target && view.zoomLevel !== 'ultra-wide' ? view : undefined;
}

/** A name or a line may come to mean other code, so what it opened is followed by its ID. A range of lines has none. */
function identityOf(opened: Opened | undefined, mark: Mark | undefined): { id: string; name: string } | undefined {
  const view = definitionIn(opened);
  if (!view?.target.drilldownID || mark?.endLine) return undefined;
  return { id: view.target.drilldownID, name: view.target.qualifiedName };
}

export function CodeDetail({ reference, mark }: { reference: string; mark?: Mark }): VNode {
  const { visit } = route.value;
  const asked = useRef({ reference: '', drilldownID: '' });
  if (asked.current.reference !== reference) {
    const known = visit.code?.reference === reference ? visit.code.id : undefined;
    asked.current = { reference, drilldownID: known ?? reference };
  }
  const again = (data: Opened): { drilldownID: string } | undefined => {
    const id = identityOf(data, mark)?.id;
    return id ? { drilldownID: id } : undefined;
  };
  const query = useTool('drill_down', { drilldownID: asked.current.drilldownID }, { again });
  const identity = query.isLoading ? undefined : identityOf(query.data, mark);
  if (identity) visit.code = { reference, ...identity };
  const last = definitionIn(query.data);
  const name = last?.target.qualifiedName ?? (visit.code?.reference === reference && visit.code.name);
  const gone = isMissing(query) && name && (
    <div class="problem gone" role="alert">
      <strong>
        <code>{name}</code> is gone.{last && ' This is how it was.'}
      </strong>
      <Message text={query.error?.message ?? ''} />
    </div>
  );
  return (
    <Answer of={query} gone={gone}>
      {(view) => {
        if (view.type === 'commit') return <CommitDetail view={view} />;
        if (view.type !== 'code') return <a href={addressOfItem(view.target.drilldownID)}>Open this memory</a>;
        if (view.target === null) {
          return (
            <Links title="Several definitions have this name" refs={view.candidates} total={view.candidateCount} />
          );
        }
        if (view.zoomLevel === 'ultra-wide') return <Folder view={view} />;
        const placed = mark && !query.isLoading ? placeMark(view, mark) : undefined;
        const lost = !placed && !query.isLoading ? mark?.name : undefined;
        return (
          <Definition key={view.target.drilldownID} view={view} mark={placed} lostCall={lost} isGone={Boolean(gone)} />
        );
      }}
    </Answer>
  );
}
