import type { VNode } from 'preact';
import type { Status } from '../../../../tools/admin/status.js';
import { useTool } from '../api.js';
import { SearchField } from '../parts/fields.js';
import { addressOf, go, PAGES, type Page, route } from '../route.js';
import { ZoomSlider } from '../search/zoom.js';
import { useShared } from '../state.js';
import { outage } from './live.js';
import { isBusy, status } from './status.js';

export const TITLES: Record<Page, string> = {
  explore: 'Explore',
  memories: 'Memories',
  review: 'Review',
  entities: 'Entities',
  entries: 'Entry points',
  changes: 'Changes',
  status: 'Status',
};

const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem('theme') ?? '';

/** Choosing what the system has goes back to following the system. */
function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (dataset.theme || system) === 'dark' ? 'light' : 'dark';
  dataset.theme = next === system ? '' : next;
  localStorage.setItem('theme', dataset.theme);
}

function summaryOf(data: Status): [tone: string, text: string] {
  const { progress } = data.index;
  if (data.status === 'unhealthy') return ['unhealthy', 'Unhealthy'];
  if (isBusy(data)) {
    const share = progress?.total ? ` ${Math.floor((100 * progress.done) / progress.total)}%` : '';
    return ['working', `${data.index.state === 'indexing' ? 'Indexing' : 'Embedding'}${share}`];
  }
  if (data.status === 'healthy') return ['healthy', 'Up to date'];
  return ['degraded', data.embedding.state === 'stopped' ? 'Keywords only' : 'Degraded'];
}

export function Header({ project }: { project: string }): VNode {
  const { page, params } = useShared(route);
  const { data, error } = useShared(status);
  const lost = useShared(outage);
  const suggested = useTool('memory_recall', { filter: 'status:pending', limit: 1, detail: 'light' }).data?.total ?? 0;
  const [tone, summary] =
    lost || error ? ['unhealthy', 'Not connected'] : data ? summaryOf(data) : ['working', 'Starting'];
  const toReview = (data?.memories.stale ?? 0) + (data?.memories.orphaned ?? 0) + suggested;
  const search = (q: string): void => {
    const now = route.value;
    const isExploring = now.page === 'explore';
    const kept = isExploring ? { zoom: now.params.zoom, only: now.params.only } : {};
    go(addressOf('explore', { q, ...kept }), isExploring && now.params.q && !now.params.open ? 'replace' : 'push');
  };
  return (
    <header class="top">
      <a class="brand" href={addressOf('explore')}>
        <img src="/icon.svg" alt="" width="20" height="20" />
        <strong>Fovea</strong>
        <span>{project}</span>
      </a>
      <search>
        <SearchField
          label="Search code and memories"
          placeholder="Search code and memories, or paste an issue"
          shortcut="/"
          takesLines
          value={page === 'explore' ? (params.q ?? '') : ''}
          onPause={search}
        />
        <ZoomSlider />
      </search>
      <nav aria-label="Pages">
        {PAGES.map((each, at) => (
          <a
            key={each}
            href={addressOf(each)}
            aria-current={each === page ? 'page' : undefined}
            aria-keyshortcuts={String(at + 1)}
          >
            {each === 'status' ? (
              <span class="pulse" data-tone={tone} title="Status">
                {summary}
              </span>
            ) : (
              TITLES[each]
            )}
            {each === 'review' && toReview > 0 && <span class="count">{toReview}</span>}
          </a>
        ))}
        <button type="button" class="icon" aria-label="Light or dark" aria-keyshortcuts="t" onClick={switchTheme}>
          <span class="half-moon" />
        </button>
        <button
          type="button"
          class="icon"
          aria-label="Keyboard shortcuts"
          aria-keyshortcuts="?"
          onClick={() => document.querySelector<HTMLDialogElement>('.shortcuts')?.showModal()}
        >
          ?
        </button>
      </nav>
      {lost && (
        <p class="outage" role="alert">
          <strong>What you see may be out of date.</strong> {lost}
        </p>
      )}
    </header>
  );
}
