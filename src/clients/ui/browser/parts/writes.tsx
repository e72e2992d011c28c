// Every change goes through here, one at a time, so that a repeated click or key does nothing.
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../../common/errors.js';
import { refresh } from '../api.js';
import { Shared, useShared } from '../state.js';
import type { Parent } from './parts.js';

/** After a write, another button may stand where the pointer is. */
const SETTLING_MS = 400;

export interface Outcome {
  text: string;
  isError?: boolean;
  undo?(): void;
}

export const toast: Shared<Outcome | undefined> = new Shared<Outcome | undefined>(undefined);
const isWriting = new Shared(false);

/** The second click of a double click lands on whatever the first one brought. */
export function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button, .button, .detail a')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Waits for a write, says how it went and refreshes the page. Returns whether it worked. */
export async function report(write: Promise<unknown>, text: string, undo?: () => void): Promise<boolean> {
  const outcome: Outcome = await write.then(
    () => ({ text, undo }),
    (error) => ({ text: messageOf(error), isError: true }),
  );
  toast.set(outcome);
  refresh();
  return !outcome.isError;
}

/** Whether a value has been on the screen for too short a time to have been read. */
export function useIsNew(value: unknown, ms: number): boolean {
  const [read, setRead] = useState<unknown>();
  useLayoutEffect(() => {
    const timer = setTimeout(() => setRead(value), ms);
    return () => clearTimeout(timer);
  }, [value]);
  return read !== value;
}

interface WriteButtonProps extends Parent {
  tone?: 'primary' | 'danger';
  shortcut?: string;
  isHeld?: boolean;
  onPress(): Promise<unknown>;
}

export function WriteButton({ tone, shortcut, isHeld, onPress, children }: WriteButtonProps): VNode {
  const isDisabled = useShared(isWriting) || isHeld;
  const press = async ({ currentTarget }: MouseEvent): Promise<void> => {
    // While the next item loads, the last one's buttons are still there.
    if (isWriting.value || isHeld || (currentTarget as Element).closest('[aria-busy=true]')) return;
    isWriting.set(true);
    await onPress().finally(() => setTimeout(() => isWriting.set(false), SETTLING_MS));
  };
  return (
    <button type="button" class={tone} aria-keyshortcuts={shortcut} aria-disabled={isDisabled} onClick={press}>
      {children}
    </button>
  );
}
