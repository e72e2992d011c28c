import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Memory } from '../../../../model/memory.js';
import { call } from '../api.js';
import { report, useIsNew, WriteButton } from '../parts/writes.js';
import { EraseDialog } from './erase-dialog.js';

/** A memory with the version that is on the screen. Every write names it, and fails if there is a newer one. */
export type SeenMemory = Memory & { version: string };

const READING_MS = 1500;

interface ActionsProps {
  memory: SeenMemory;
  /** Whether its code is on the screen too. */
  showsCode: boolean;
  onEdit(): void;
  /** Told once it has been confirmed or deleted. */
  onSettled?(): void;
}

export function MemoryActions({ memory, showsCode, onEdit, onSettled }: ActionsProps): VNode {
  const { id: memoryId, version, status, freshness } = memory;
  const [asksToErase, setAsksToErase] = useState(false);
  // What changes under the pointer has not been read yet.
  const first = useRef(version);
  const isUnread = useIsNew(version, READING_MS) && version !== first.current;
  const restore = (): Promise<unknown> => report(call('memory_restore', { memoryId }), 'Restored.');
  const confirm = async (): Promise<void> => {
    if (await report(call('memory_update', { memoryId, version, confirm: true }), 'Confirmed.')) onSettled?.();
  };
  const remove = async (): Promise<void> => {
    if (await report(call('memory_delete', { memoryId, version }), 'Deleted.', restore)) onSettled?.();
  };
  const isLive = status === 'active' || status === 'pending';
  const isInDoubt = status === 'pending' || freshness === 'stale' || freshness === 'orphaned';
  return (
    <div class="actions">
      {isLive && isInDoubt && (
        <WriteButton tone="primary" shortcut="c" isHeld={!showsCode || isUnread} onPress={confirm}>
          {status === 'pending' ? 'Accept' : 'Still true'}
        </WriteButton>
      )}
      {!isLive && (
        <WriteButton tone="primary" onPress={restore}>
          Restore
        </WriteButton>
      )}
      {status === 'deleted' ? (
        <>
          <button type="button" onClick={() => setAsksToErase(true)}>
            Erase…
          </button>
          {asksToErase && <EraseDialog memory={memory} onClose={() => setAsksToErase(false)} />}
        </>
      ) : (
        <>
          <button type="button" aria-keyshortcuts="e" onClick={onEdit}>
            Edit
          </button>
          <WriteButton shortcut="d" onPress={remove}>
            Delete
          </WriteButton>
        </>
      )}
    </div>
  );
}
