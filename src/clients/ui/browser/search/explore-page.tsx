import type { VNode } from 'preact';
import type { CodeHit } from '../../../../code/search/hits.js';
import { counted } from '../../../../common/text.js';
import type { MemoryHit } from '../../../../drilldown/memory/hits.js';
import { lensFor, type ZoomLevel } from '../../../../model/zoom.js';
import { useTool } from '../api.js';
import { CodeRow, matchOf } from '../code/code-row.js';
import { Links } from '../code/links.js';
import { FindingRow, passageOf } from '../history/finding-row.js';
import { Item } from '../item.js';
import { MemoryRow } from '../memory/memory-row.js';
import { Notes, Problem } from '../parts/message.js';
import { Panes, usePinned } from '../parts/panes.js';
import { Empty, Skeleton } from '../parts/parts.js';
import { addressWith, go, type PageProps, route } from '../route.js';
import { CodeMap, Overview } from './overview.js';
import { currentZoom, stepZoom } from './zoom.js';

const MAX = { hits: 200, memoryQuery: 10_000 };

type Hit = CodeHit | MemoryHit;

const SCOPES = [
  [undefined, 'All'],
  ['code', 'Code'],
  ['memories', 'Memories and history'],
] as const;

/** The list and its slider say this better than advice on an agent's arguments does. */
const isAboutThreshold = (note: string): boolean =>
  /zoomLevel|threshold|keyword matches instead|only share words/.test(note);

/** Scores are calibrated, so two lists can be one. Each keeps its own order, which rests on more than the score. */
function interleaved([...code]: readonly Hit[], [...others]: readonly Hit[]): Hit[] {
  const all: Hit[] = [];
  while (code[0] && others[0]) all.push((code[0].score >= others[0].score ? code : others).shift() as Hit);
  return [...all, ...code, ...others];
}

export function ExplorePage({ params: { q = '', only, open, limit } }: PageProps): VNode {
  const query = q.trim();
  if (query) return <Results query={query} only={only} open={open} limit={Number(limit) || undefined} />;
  return (
    <Panes open={open} list={<CodeMap open={open} />}>
      {open ? <Item reference={open} /> : <Overview />}
    </Panes>
  );
}

function Results({ query, only, open, limit }: { query: string; only?: string; open?: string; limit?: number }): VNode {
  const zoomLevel = currentZoom();
  const request = { query, zoomLevel, limit };
  const code = useTool('find_code_pointers', only === 'memories' ? undefined : request);
  const memories = useTool(
    'find_memory',
    only === 'code' ? undefined : { ...request, query: query.slice(0, MAX.memoryQuery) },
  );

  // Mere keyword matches serve only when alone.
  const all = interleaved(code.data?.results ?? [], memories.data?.results ?? []);
  const lacksVectors = code.data?.mode === 'keyword' || memories.data?.mode === 'keyword';
  const hits = all
    .filter(({ fallback }) => !fallback || lacksVectors || all.every((hit) => hit.fallback))
    // Both searches may find the same section of a document.
    .filter(({ drilldownID }, at, kept) => kept.findIndex((hit) => hit.drilldownID === drilldownID) === at);
  const isLoading = code.isLoading || memories.isLoading;
  const error = isLoading ? undefined : (code.error ?? memories.error);
  const notes = [...(code.data?.notes ?? []), ...(memories.data?.notes ?? [])].filter(
    (note) => !isAboutThreshold(note),
  );
  const [first] = hits;
  const pinned = usePinned(
    first?.drilldownID
      ? { open: first.drilldownID, line: 'snippet' in first ? matchOf(first) : passageOf(first) }
      : undefined,
    isLoading,
  );
  const shown = open ?? pinned?.open;
  const asked = lensFor(request).limit;
  const mayHaveMore = asked < MAX.hits && [code, memories].some(({ data }) => data && data.results.length >= asked);
  const showMore = (): void => {
    const line = route.value.params.line ?? (open ? undefined : pinned?.line?.toString());
    go(addressWith({ limit: String(Math.min(MAX.hits, 3 * asked)), open: shown, line }), 'replace');
  };
  const list = (
    <>
      <div class="toolbar">
        <span class="segments">
          {SCOPES.map(([scope, label]) => (
            <a key={label} href={addressWith({ only: scope, open: undefined })} class={scope === only ? 'chosen' : ''}>
              {label}
            </a>
          ))}
        </span>
        <output class="faint">{isLoading ? 'Searching…' : counted(hits.length, 'result')}</output>
      </div>
      <div class="answer" aria-busy={isLoading}>
        {error && <Problem error={error} />}
        <Notes notes={notes} />
        {!lacksVectors && hits[0]?.fallback && (
          <Notes notes={['Nothing is close enough for this zoom. These only share words with the query.']} />
        )}
        {hits.map((hit) => (
          <HitRow key={hit.drilldownID} hit={hit} level={zoomLevel} isOpen={hit.drilldownID === shown} />
        ))}
        {hits.length === 0 && (isLoading ? <Skeleton /> : !error && <NoHits level={zoomLevel} />)}
        {mayHaveMore && (
          <footer class="pager">
            <button type="button" onClick={showMore}>
              Show more
            </button>
          </footer>
        )}
        <Links title="Nearest tests" refs={code.data?.tests ?? []} />
      </div>
    </>
  );
  return (
    <Panes open={shown} list={list}>
      {shown && <Item reference={shown} line={open ? undefined : pinned?.line} />}
    </Panes>
  );
}

function HitRow({ hit, level, isOpen }: { hit: Hit; level: ZoomLevel; isOpen: boolean }): VNode {
  const score = (
    <span class="score" title={hit.fallback ? 'Only some of its words match' : 'Relevance, from 0 to 1'}>
      {hit.fallback ? 'keyword' : hit.score.toFixed(2)}
    </span>
  );
  if ('snippet' in hit) return <CodeRow hit={hit} level={level} isOpen={isOpen} aside={score} />;
  if (hit.origin === 'commit' || hit.origin === 'document')
    return <FindingRow hit={hit} level={level} isOpen={isOpen} aside={score} />;
  return <MemoryRow memory={hit} level={level} isOpen={isOpen} aside={score} />;
}

function NoHits({ level }: { level: ZoomLevel }): VNode {
  return (
    <Empty title="No matches">
      {level === 'ultra-wide' ? (
        <p>Try other words, a symbol’s name, or "exact text" in double quotes.</p>
      ) : (
        <>
          <p>Nothing is close enough for this zoom.</p>
          <button type="button" onClick={() => stepZoom(-1)}>
            Zoom out
          </button>
        </>
      )}
    </Empty>
  );
}
