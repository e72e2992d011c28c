import type { VNode } from 'preact';
import type { Trace, TraceEdge } from '../../../../code/trace/result.js';
import type { Ref } from '../../../../model/code.js';
import { isMissing, useTool } from '../api.js';
import { Kind, QualifiedName } from '../code/code-row.js';
import { MemoryLinks } from '../code/links.js';
import { Source } from '../code/source.js';
import { Notes } from '../parts/message.js';
import { Answer, Empty, Section } from '../parts/parts.js';
import { addressOfItem, addressWith, go } from '../route.js';

const DEPTH = { usual: 4, step: 2, most: 10 };
const MAX_CALLS = 400;

/** Each definition's callees in the order of its lines. Only the nearest call of one goes on into it. */
function treeOf({ edges }: Trace, root: Ref, linkTo: (ref: Ref) => string): VNode | null {
  const nearest = (id: string | undefined): TraceEdge | undefined => edges.find(({ to }) => to.drilldownID === id);
  const under = (caller: Ref): VNode | null => {
    const calls = edges
      .filter(({ from }) => from.drilldownID === caller.drilldownID)
      .filter(({ to }, at, all) => all.findIndex((other) => other.to.drilldownID === to.drilldownID) === at);
    if (calls.length === 0) return null;
    return (
      <ul>
        {calls
          .toSorted((a, b) => a.line - b.line)
          .map((edge) => {
            const { to, confidence } = edge;
            const isRepeat = to.drilldownID === root.drilldownID || nearest(to.drilldownID) !== edge;
            return (
              <li key={to.drilldownID} data-confidence={confidence}>
                <a
                  class={isRepeat ? 'line repeat' : 'line'}
                  href={linkTo(to)}
                  title={isRepeat ? 'Its calls are shown where it is nearest' : undefined}
                >
                  <Kind of={to.kind} />
                  <QualifiedName of={to} />
                  <span class="faint rest">
                    {to.path}:{to.startLine}
                  </span>
                </a>
                {!isRepeat && under(to)}
              </li>
            );
          })}
      </ul>
    );
  };
  return under(root);
}

/** The calls that an entry point sets off. */
export function Flow({ entry, depth = DEPTH.usual }: { entry: string; depth?: number }): VNode {
  const query = useTool('trace_code', {
    symbol: entry,
    direction: 'callees',
    depth,
    limit: MAX_CALLS,
    includeTests: false,
  });
  const opened = useTool('drill_down', { drilldownID: entry, zoomLevel: 'macro' }).data;
  if (isMissing(query)) return <Empty title={`${query.data?.target?.qualifiedName ?? 'This entry point'} is gone`} />;
  // The entry point goes into the address, or the list's first would take its place.
  const linkTo = ({ drilldownID }: Ref): string => addressWith({ entry, open: drilldownID });
  const deepen = (): void =>
    go(addressWith({ entry, depth: String(Math.min(DEPTH.most, depth + DEPTH.step)) }), 'replace');
  return (
    <Answer of={query}>
      {(trace) => {
        const { target, edges, total, goesDeeper, notes, memories } = trace;
        if (!target) return <a href={addressOfItem(entry)}>Several definitions have this name</a>;
        return (
          <>
            <nav class="crumbs" aria-label="Path">
              <a href={linkTo(target)}>
                {target.path}:{target.startLine}
              </a>
            </nav>
            <h1 class="symbol">{target.qualifiedName}</h1>
            <Notes notes={notes} />
            <MemoryLinks of={memories} />
            <Section title="Flow of calls" aside={total > edges.length && `the nearest ${edges.length} of ${total}`}>
              <div class="flow">
                <a class="line" href={linkTo(target)}>
                  <Kind of={target.kind} />
                  <span class="symbol">{target.qualifiedName}</span>
                </a>
                {treeOf(trace, target, linkTo) ?? (
                  <p class="faint">It is not known to call anything in this project.</p>
                )}
              </div>
              {goesDeeper && total <= edges.length && depth < DEPTH.most && (
                <button type="button" class="more" onClick={deepen}>
                  Follow the calls further
                </button>
              )}
            </Section>
            {opened?.type === 'code' && opened.target && (
              <Section title="Source">
                <Source text={opened.content} path={opened.target.path} firstLine={opened.contentStartLine} />
              </Section>
            )}
          </>
        );
      }}
    </Answer>
  );
}
