// What the address does not hold, but Back and a reload should bring back.

export interface Pinned {
  open: string;
  line?: number;
}

/** One entry of the browser's history. */
export interface Visit {
  /** By pane. */
  scroll: Record<string, number>;
  /** The item that is shown for having been first in its list. */
  pinned?: Pinned;
  /** The code that is open, so that it can be found again, or named once it is gone. */
  code?: { reference: string; id: string; name: string };
  /** The marked line, as it was last seen. */
  marked?: { line: number; text: string };
  linesShown?: number;
  /** Whether the user has been here before, and so has a place to come back to. */
  isReturn?: boolean;
}

const MAX_KEPT = 200;

const visits = new Map<string, Visit>(JSON.parse(sessionStorage.getItem('visits') ?? '[]'));
addEventListener('pagehide', () => sessionStorage.setItem('visits', JSON.stringify([...visits].slice(-MAX_KEPT))));
history.scrollRestoration = 'manual';

export function currentVisit(): Visit {
  const known = visits.get(history.state);
  if (known) return Object.assign(known, { isReturn: true });
  const visit = { scroll: {} };
  history.replaceState(crypto.randomUUID(), '');
  visits.set(history.state, visit);
  return visit;
}
