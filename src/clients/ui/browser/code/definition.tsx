import type { VNode } from 'preact';
import { counted } from '../../../../common/text.js';
import type { CodeView } from '../../../../drilldown/code/view.js';
import { isField, type RefEdge } from '../../../../model/code.js';
import type { Background } from '../../../../model/history.js';
import { useTool } from '../api.js';
import { lastPart } from '../format.js';
import { Timeline } from '../history/timeline.js';
import { Notes } from '../parts/message.js';
import { Badge, Notice, Section } from '../parts/parts.js';
import { addressOfItem } from '../route.js';
import { CallGraph, type Side } from './call-graph.js';
import { Breadcrumbs, relatedAs } from './folder.js';
import { Lines, Links } from './links.js';
import type { Mark } from './mark.js';
import { Source } from './source.js';

const MAX_LINKED_CALLS = 1000;

interface DefinitionProps {
  view: CodeView & Background;
  mark?: Mark;
  /** What the marked line called, if that line is gone. */
  lostCall?: string;
  isGone: boolean;
}

/** What is drawn on the left and on the right of a definition. */
function sidesOf(view: CodeView, edges: readonly RefEdge[]): [from: Side, to: Side] {
  if (isField(view.target)) {
    // A value comes in from where it is written, and goes out to where it is read.
    const side = (title: string, isWrite: boolean): Side => {
      const sites = edges
        .filter(({ access }) => (access === 'write') === isWrite)
        .map(({ from, line, confidence }) => ({ ...from, line, confidence }));
      return {
        title,
        refs: sites.filter((site, at) => sites.findIndex(({ drilldownID }) => drilldownID === site.drilldownID) === at),
      };
    };
    return [side('Written by', true), side('Read by', false)];
  }
  const { callers, callerCount, callees, userCount } = view;
  const users = relatedAs(view, 'user');
  const to = { title: 'Callees', refs: callees };
  if (callers.length === 0 && users.length > 0) return [{ title: 'Used by', refs: users, total: userCount }, to];
  return [{ title: 'Callers', refs: callers, total: callerCount }, to];
}

export function Definition({ view, mark, lostCall, isGone }: DefinitionProps): VNode {
  const { target, callers, unresolved, mentions, mentionCount } = view;
  const symbol = target.drilldownID;
  const isFile = target.kind === 'module' && target.qualifiedName === target.path;
  const outline = useTool('drill_down', isFile ? { drilldownID: target.path, zoomLevel: 'wide' } : undefined).data;
  const direction = isField(target) ? 'references' : 'callees';
  const trace = useTool('trace_code', { symbol, direction, limit: MAX_LINKED_CALLS }).data;
  const edges = trace?.edges ?? [];
  const calls = isField(target) ? [] : edges.filter(({ from }) => from.path === target.path);
  const file = outline?.type === 'code' && outline.target ? outline : undefined;
  const [from, to] = sidesOf(view, edges);
  const first = view.contentStartLine ?? target.startLine;
  const last = first + view.content.split('\n').length - 1;
  const isPart = first > target.startLine || last < target.endLine;
  const bounds = (
    <>
      {last > first ? `lines ${first}–${last}` : `line ${first}`}
      {isPart && (
        <>
          {' · '}
          <a href={addressOfItem(symbol, mark?.line)}>Show all of it</a>
        </>
      )}
    </>
  );
  return (
    <div class={isGone ? 'former' : undefined}>
      <header class="title">
        <Breadcrumbs view={view} />
        <h1 class="symbol">
          {isFile ? lastPart(target.path) : target.qualifiedName} <Badge of={isFile ? 'file' : target.kind} />
        </h1>
      </header>
      {view.doc && <p class="doc">{view.doc}</p>}
      <Notes notes={view.notes} />
      {lostCall && (
        <Notice>
          <p>
            The use of <code>{lostCall}</code> that led here is gone.
          </p>
        </Notice>
      )}
      {file && (
        <CallGraph
          target={target}
          from={{ title: 'Imported by', refs: relatedAs(file, 'importer') }}
          to={{ title: 'Imports', refs: relatedAs(file, 'import') }}
        />
      )}
      {!isFile && <CallGraph target={target} from={from} to={to} />}
      {unresolved.length > 0 && (
        <details>
          <summary>{counted(unresolved.length, 'call')} of this name could not be bound, and may lead here</summary>
          <Lines of={unresolved} />
        </details>
      )}
      {mentionCount > 0 && (
        <details open={mentions[0]?.isLikely}>
          <summary>It is named on {counted(mentionCount, 'line')} without an edge, and may be used there</summary>
          <Lines of={mentions} />
        </details>
      )}
      <Timeline view={view} />
      <Section title="Source" aside={bounds}>
        <Source text={view.content} path={target.path} firstLine={first} calls={calls} mark={mark} isMain />
      </Section>
      <Links title={isFile ? 'Definitions' : 'Members'} refs={relatedAs(view, 'member')} />
      <Links title="Also used by" refs={callers.length > 0 ? relatedAs(view, 'user') : []} total={view.userCount} />
      <Links
        title="May be called, through what it implements, by"
        refs={view.indirectCallers}
        total={view.indirectCallerCount}
      />
      <Links title="Extends or implements" refs={relatedAs(view, 'base')} />
      <Links title="Extended or implemented by" refs={relatedAs(view, 'implementer')} />
      <Links title="Part of" refs={relatedAs(view, 'container')} />
    </div>
  );
}
