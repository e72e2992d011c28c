// All that a page shows is in its address, as in #/memories?ns=decisions&open=m_3f9a1c07b2d4.
import { Shared } from './state.js';
import { currentVisit, type Visit } from './visit.js';

export const PAGES = ['explore', 'memories', 'review', 'entities', 'entries', 'changes', 'status'] as const;
export type Page = (typeof PAGES)[number];
export type Params = Record<string, string | undefined>;

export interface Route {
  page: Page;
  params: Params;
  visit: Visit;
}

export type PageProps = Pick<Route, 'params'>;

export const token: Shared<string> = new Shared(localStorage.getItem('token') ?? '');

function readAddress(): Route {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (given) {
    localStorage.setItem('token', given);
    token.set(given);
    history.replaceState(null, '', '/');
  }
  const [, name, query] = /^#\/(\w+)\??(.*)/.exec(location.hash) ?? [];
  return {
    page: PAGES.find((page) => page === name) ?? 'explore',
    params: Object.fromEntries(new URLSearchParams(query)),
    visit: currentVisit(),
  };
}

export const route: Shared<Route> = new Shared(readAddress());
addEventListener('hashchange', () => route.set(readAddress()));
// A restarted server's new token, opened in one tab, serves the others too.
addEventListener('storage', () => token.set(localStorage.getItem('token') ?? ''));

export function addressOf(page: Page, params: Params = {}): string {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value) as string[][]));
  return `#/${page}${query && `?${query}`}`;
}

/** This page, with some of its parameters changed. */
export function addressWith(changes: Params): string {
  const { page, params } = route.value;
  return addressOf(page, { ...params, line: undefined, mark: undefined, ties: undefined, ...changes });
}

/** Opens code or a memory beside the current list, or in Explore from a page that has no room for it. `mark` is a name on the line. */
export function addressOfItem(open: string | undefined, line?: number, mark?: string): string {
  const params = { open, line: line?.toString(), mark: line ? mark : undefined };
  return ['explore', 'memories', 'entries', 'changes'].includes(route.value.page)
    ? addressWith(params)
    : addressOf('explore', params);
}

/** Typing and stepping through a list replace the history's last entry, so that Back skips them. */
export function go(address: string, how: 'push' | 'replace' = 'push'): void {
  history[`${how}State`](null, '', address);
  route.set(readAddress());
}
