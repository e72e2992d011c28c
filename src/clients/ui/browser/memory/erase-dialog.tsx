import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { counted, someOf } from '../../../../common/text.js';
import { isTurn } from '../../../../model/memory.js';
import { call, useTool } from '../api.js';
import { Answer } from '../parts/parts.js';
import { report, useIsNew, WriteButton } from '../parts/writes.js';
import { storeDraft } from './drafts.js';
import type { SeenMemory } from './memory-actions.js';
import { MemorySummary } from './memory-row.js';

const READING_MS = 600;
const MAX_ENTITIES_NAMED = 20;

/** Names all that an erasure takes. Its button works only once that list has stood for a moment. */
export function EraseDialog({ memory, onClose }: { memory: SeenMemory; onClose(): void }): VNode {
  const { id: memoryId, version } = memory;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const request = { memoryId, hard: true, dryRun: true };
  const preview = useTool('memory_delete', request);
  const { memories = [], entities = [], relationships = 0 } = preview.data?.wouldErase ?? {};
  const all = [memory, ...memories];
  const isUnread = useIsNew(preview.data && String([all.map(({ id }) => id), entities]), READING_MS);
  const erase = async (): Promise<void> => {
    const outcome =
      all.length > 1 ? `Erased, with ${counted(memories.length, 'memory', 'memories')} made from it.` : 'Erased.';
    if (await report(eraseAsShown(), outcome)) for (const { id } of all) storeDraft(id);
    onClose();
  };
  const eraseAsShown = async (): Promise<unknown> => {
    const now = (await call('memory_delete', request)).wouldErase?.memories ?? [];
    if (now.every(({ id }) => all.some((shown) => shown.id === id)))
      return call('memory_delete', { memoryId, version, hard: true });
    throw new Error('Another memory has just been made from it, so nothing was erased.');
  };
  return (
    <dialog class="erasure" ref={dialog} aria-label="Erase" onClose={onClose}>
      <h1>Erase this {isTurn(memory) ? 'conversation turn' : 'memory'} for good?</h1>
      <p class="faint">Its text and history cannot be brought back.</p>
      <div class="box">
        <div class="row">
          <MemorySummary memory={memory} />
        </div>
      </div>
      <Answer of={preview}>
        {() => (
          <>
            {memories.length > 0 && (
              <>
                <h2>This also erases {counted(memories.length, 'memory', 'memories')} made from it</h2>
                <div class="box">
                  {memories.map((other) => (
                    <div class="row" key={other.id}>
                      <MemorySummary memory={other} />
                    </div>
                  ))}
                </div>
              </>
            )}
            {entities.length + relationships > 0 && (
              <>
                <h2>And what is known from it alone</h2>
                <p>
                  {[someOf(entities, MAX_ENTITIES_NAMED), relationships > 0 && counted(relationships, 'relationship')]
                    .filter(Boolean)
                    .join('; ')}
                </p>
              </>
            )}
          </>
        )}
      </Answer>
      <div class="actions">
        {/* A repeated Enter must land on the harmless answer. */}
        <button type="button" autofocus onClick={() => dialog.current?.close()}>
          Keep
        </button>
        <WriteButton tone="danger" isHeld={!preview.data || isUnread} onPress={erase}>
          {['Erase', 'Erase both'][memories.length] ?? `Erase all ${all.length}`} for good
        </WriteButton>
      </div>
    </dialog>
  );
}
