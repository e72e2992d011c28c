// A list beside the item that is open.
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { counted } from '../../../../common/text.js';
import { hasLoaded } from '../api.js';
import { addressWith, type Params, route } from '../route.js';
import { useShared } from '../state.js';
import type { Pinned } from '../visit.js';
import type { Parent } from './parts.js';

/** Parameters that leave the list as it is, or only lengthen it. */
const BESIDE_THE_LIST = ['open', 'line', 'mark', 'entry', 'depth', 'ties', 'limit'];

/** A pane starts at its top for each new subject, and goes back to where it was on a return. */
function useScroll(name: string, subject: string | undefined): RefObject<HTMLElement | null> {
  const pane = useRef<HTMLElement>(null);
  const isRestoring = useRef(false);
  const { visit } = useShared(route);
  useLayoutEffect(() => {
    const element = pane.current as HTMLElement;
    const controller = new AbortController();
    const { signal } = controller;
    const [wanted, since] = [visit.scroll[name], performance.now()];
    const save = (): void => {
      if (!isRestoring.current && visit === route.value.visit) visit.scroll[name] = element.scrollTop;
    };
    // What it shows comes in pieces, so the place is held until all are there, or the user moves.
    const restore = (): void => {
      if (signal.aborted || !isRestoring.current) return;
      element.scrollTop = wanted ?? 0;
      if (hasLoaded(since) && !element.querySelector('[aria-busy=true]')) isRestoring.current = false;
      else requestAnimationFrame(restore);
    };
    const giveUp = (): void => {
      isRestoring.current = false;
    };
    isRestoring.current = wanted !== undefined;
    restore();
    save();
    element.addEventListener('scroll', save, { signal });
    for (const type of ['wheel', 'pointerdown', 'keydown']) addEventListener(type, giveUp, { signal });
    return () => controller.abort();
  }, [visit]);
  useLayoutEffect(() => {
    if (!isRestoring.current) pane.current?.scrollTo(0, 0);
  }, [subject]);
  return pane;
}

export function Panes({ list, open, children }: Parent & { list: ComponentChildren; open?: string }): VNode {
  const listed = Object.entries(route.value.params).filter(([name]) => !BESIDE_THE_LIST.includes(name));
  const [side, detail] = [useScroll('list', String(listed)), useScroll('detail', open)];
  useEffect(() => {
    // The link that led here is about to go, and the keyboard's place with it.
    if (detail.current?.contains(document.activeElement) && document.activeElement?.matches('a'))
      detail.current.focus();
  }, [open]);
  return (
    <main class="panes">
      <section class="list" aria-label="List" ref={side}>
        {list}
      </section>
      <article class="detail" ref={detail} tabIndex={-1}>
        {children}
      </article>
    </main>
  );
}

/** The item that led the list when it was first drawn. It stays, whatever comes to lead the list later. */
export function usePinned(first: Pinned | undefined, isLoading: boolean): Pinned | undefined {
  const { visit } = route.value;
  const shown = useRef(first);
  if (!isLoading) visit.pinned ??= first;
  if (!isLoading || visit.pinned) shown.current = visit.pinned;
  return shown.current;
}

/** One entry of the list. Choosing it by keyboard moves on to what it opens. */
export function Row({ href, isOpen, children }: Parent & { href?: string; isOpen?: boolean }): VNode {
  const enter = ({ detail: clicks }: MouseEvent): void => {
    if (clicks === 0) document.querySelector<HTMLElement>('.detail')?.focus();
  };
  if (!href) return <div class="row">{children}</div>;
  return (
    <a class="row" href={href} aria-current={isOpen || undefined} onClick={enter}>
      {children}
    </a>
  );
}

export function offsetIn(params: Params, name = 'from'): number {
  return Math.max(0, Math.floor(Number(params[name]) || 0));
}

interface PagerProps {
  size: number;
  total: number;
  of: [one: string, several?: string];
  /** The parameter that holds the offset. */
  name?: string;
}

export function Pager({ size, total, of, name = 'from' }: PagerProps): VNode {
  const offset = offsetIn(route.value.params, name);
  const end = Math.min(total, offset + size);
  const turnTo = (from: number): string =>
    addressWith({
      [name]: from > 0 ? String(from) : undefined,
      ...(name === 'from' && { open: undefined, entry: undefined }),
    });
  return (
    <footer class="pager faint">
      {offset > 0 && <a href={turnTo(Math.min(offset, total) - size)}>Previous</a>}
      <span>
        {total > size && offset < end && `${offset + 1}–${end} of `}
        {counted(total, ...of)}
      </span>
      {end < total && <a href={turnTo(end)}>Next</a>}
    </footer>
  );
}
