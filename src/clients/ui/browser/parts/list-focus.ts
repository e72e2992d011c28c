// The keyboard's place in the list.
import { go, route } from '../route.js';

/** The last search's rows stay until the next has its own. */
const rows = (): HTMLAnchorElement[] => [
  ...document.querySelectorAll<HTMLAnchorElement>('.list a.row:not([aria-busy=true] *)'),
];
const openRow = (): HTMLAnchorElement | undefined => rows().find((row) => row.hasAttribute('aria-current'));

/** Following a call opens something that is not in the list. This is told before the page is drawn again. */
let lastOpen: HTMLAnchorElement | undefined;
route.follow(() => {
  lastOpen = openRow() ?? lastOpen;
});

const currentRow = (): HTMLAnchorElement | undefined => openRow() ?? rows().find((row) => row === lastOpen);

export function focusList(): void {
  (currentRow() ?? rows()[0])?.focus();
}

/** Opens the row that is `step` away from the current one. */
export function stepThroughList(step: number): void {
  const all = rows();
  const row = all[Math.max(0, Math.min(all.length - 1, all.indexOf(currentRow() as HTMLAnchorElement) + step))];
  row?.focus();
  if (row && !row.hasAttribute('aria-current')) go(row.hash, 'replace');
}

/** Moves from a field into the list once that has its answer, unless the user has typed on or left by then. */
export function enterList(field: HTMLInputElement): void {
  const typed = field.value;
  const attempt = (): void => {
    if (document.activeElement !== field || field.value !== typed) return;
    if (document.querySelector('.list [aria-busy=true]')) requestAnimationFrame(attempt);
    else stepThroughList(0);
  };
  requestAnimationFrame(attempt);
}
