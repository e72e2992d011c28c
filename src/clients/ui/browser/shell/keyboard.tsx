import type { VNode } from 'preact';
import { focusList, stepThroughList } from '../parts/list-focus.js';
import { stepZoom } from '../search/zoom.js';

const SHORTCUTS: readonly [keys: string, does: string][] = [
  ['/', 'Search code and memories'],
  ['j k', 'Next and previous in the list; the arrows too'],
  ['Enter', 'Move into the open item; Tab follows its links'],
  ['Esc', 'Leave a field, or go back to the list'],
  ['- +', 'Zoom the search out and in'],
  ['1 2 3 …', 'The pages, from left to right'],
  ['f', 'Filter the list'],
  ['n e', 'New memory, edit'],
  ['c d u', 'Confirm, delete, undo'],
  ['t', 'Light or dark'],
  ['?', 'These shortcuts'],
];

const STEPS: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
const ZOOMS: Record<string, number> = { '-': -1, '+': 1, '=': 1 };

/** Does what a key stands for, and returns false if that is nothing. Controls name their keys in `aria-keyshortcuts`. */
function act(key: string, target: HTMLElement): boolean {
  if (target.closest('form, dialog, select, input[type=search]')) return false;
  const [step, zoom] = [STEPS[key], ZOOMS[key]];
  const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  // While the next item loads, the last one's controls are still there and must be left alone.
  if (step && (key.length === 1 || target.closest('.list'))) stepThroughList(step);
  else if (key === 'Escape') focusList();
  else if (zoom) stepZoom(zoom);
  else if (control instanceof HTMLInputElement) {
    control.focus();
    control.select();
  } else if (control && !control.closest('[aria-busy=true]')) control.click();
  else return false;
  return true;
}

export function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey, isComposing, repeat } = event;
  // A key that is held down may walk the list, but must not delete its way through it.
  if (event.defaultPrevented || ctrlKey || metaKey || altKey || isComposing || (repeat && !STEPS[key])) return;
  if (act(key, target as HTMLElement)) event.preventDefault();
}

export function Shortcuts(): VNode {
  return (
    <dialog class="shortcuts" aria-label="Keyboard shortcuts">
      <h2>Keyboard shortcuts</h2>
      <dl class="facts">
        {SHORTCUTS.flatMap(([keys, does]) => [
          <dt key={keys}>
            {keys.split(' ').map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>,
          <dd key={does}>{does}</dd>,
        ])}
      </dl>
      <button type="button" onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}>
        Close
      </button>
    </dialog>
  );
}
