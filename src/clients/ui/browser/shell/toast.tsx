import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Message } from '../parts/message.js';
import { toast } from '../parts/writes.js';
import { useShared } from '../state.js';

const SHOWN_MS = 8000;

export function Toast(): VNode {
  const outcome = useShared(toast);
  useEffect(() => {
    const timer = setTimeout(() => toast.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  const undo = (): void => {
    toast.set(undefined);
    outcome?.undo?.();
  };
  return (
    <div role="status">
      {outcome && (
        <div class="toast" data-error={outcome.isError}>
          <Message text={outcome.text} />
          {outcome.undo && (
            <button type="button" aria-keyshortcuts="u" onClick={undo}>
              Undo
            </button>
          )}
        </div>
      )}
    </div>
  );
}
