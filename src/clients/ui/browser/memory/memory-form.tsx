import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../common/errors.js';
import { IMPORTANCES, type Importance, NAMESPACES, type Namespace } from '../../../../model/memory.js';
import { call, refresh } from '../api.js';
import { Choice } from '../parts/fields.js';
import { Message } from '../parts/message.js';
import { Notice, Time } from '../parts/parts.js';
import type { Link } from '../parts/wording.js';
import { toast } from '../parts/writes.js';
import { AnchorsField, anchorsOf } from './anchors-field.js';
import {
  clashesOf,
  type Draft,
  type Field,
  fieldsOf,
  listOf,
  NO_DRAFT,
  storeDraft,
  storedDraft,
  textOf,
} from './drafts.js';
import type { SeenMemory } from './memory-actions.js';
import { WordDiff } from './word-diff.js';

interface FormProps {
  /** Absent for a new one. */
  memory?: SeenMemory;
  onClose(savedId?: string): void;
  /** Told when a draft that was discarded is back. */
  onReopen(): void;
}

/** Sends only the fields that were changed here. The anchors that are listed stay, and their code is not accepted. */
async function save(memory: SeenMemory | undefined, draft: Draft): Promise<string> {
  const { content, namespace, importance, tags } = draft.edits;
  const touchesAnchors = content || draft.removed.length + draft.chosen.length > 0 || draft.typed;
  const fields = {
    content: content?.to,
    namespace: namespace?.to as Namespace | undefined,
    importance: importance?.to as Importance | undefined,
    tags: tags && listOf(tags.to),
    anchors: touchesAnchors ? anchorsOf(memory, draft) : undefined,
  };
  if (memory && Object.values(fields).every((value) => value === undefined)) return memory.id;
  const saved = memory
    ? await call('memory_update', { memoryId: memory.id, version: memory.version, confirm: false, ...fields })
    : await call('memory_capture', { ...fields, content: content?.to ?? '' });
  const outcome = 'duplicate' in saved && saved.duplicate ? 'This was already known.' : 'Saved.';
  toast.set({ text: [outcome, ...saved.notes].join(' ') });
  return saved.id;
}

/** Drops a draft, with a way back. */
export function discardDraft(memoryId: string | undefined, onUndo: () => void): void {
  const draft = storedDraft(memoryId);
  const undo = (): void => {
    storeDraft(memoryId, draft);
    onUndo();
  };
  storeDraft(memoryId);
  if (draft) toast.set({ text: 'The draft was discarded.', undo });
}

export function MemoryForm({ memory, onClose, onReopen }: FormProps): VNode {
  const [draft, setDraft] = useState(() => storedDraft(memory?.id) ?? NO_DRAFT);
  const [state, setState] = useState<{ isSaving?: boolean; error?: string }>({});
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector('textarea')?.focus(), []);
  const saved = fieldsOf(memory);
  const clashes = clashesOf(draft, saved);
  // A save that was refused for a newer edit is explained by the clash, or can simply be repeated.
  useEffect(() => setState(({ isSaving }) => ({ isSaving })), [clashes.length]);
  const shown = (field: Field): string => draft.edits[field]?.to ?? saved[field];
  const change = (changes: Partial<Draft>): void => {
    setDraft({ ...draft, ...changes });
    storeDraft(memory?.id, { ...draft, ...changes });
  };
  const edit = (field: Field, to: string, from = draft.edits[field]?.from ?? saved[field]): void => {
    const { [field]: _earlier, ...others } = draft.edits;
    change({ edits: to === saved[field] ? others : { ...others, [field]: { from, to } } });
  };
  const choose = (link: Link): void => {
    const others = listOf(draft.typed).filter((name) => !state.error?.includes(`"${name}"`));
    change({ typed: textOf(others), chosen: [...draft.chosen, link] });
    setState({});
  };
  const leave = (savedId?: string): void => {
    form.current?.closest<HTMLElement>('.detail')?.focus();
    onClose(savedId);
  };
  const cancel = (): void => {
    discardDraft(memory?.id, onReopen);
    leave();
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (state.isSaving || clashes.length > 0) return;
    setState({ isSaving: true });
    try {
      const id = await save(memory, draft);
      storeDraft(memory?.id);
      if (form.current) leave(id);
    } catch (error) {
      setState({ error: messageOf(error) });
    }
    refresh();
  };
  const onKeyDown = ({ key, ctrlKey, metaKey, isComposing }: KeyboardEvent): void => {
    if (key === 'Enter' && (ctrlKey || metaKey)) form.current?.requestSubmit();
    if (key === 'Escape' && !isComposing) leave();
  };
  return (
    <form class="editor" ref={form} onSubmit={submit} onKeyDown={onKeyDown}>
      {draft.at && (
        <Notice>
          <p>
            This is your unsaved draft from <Time at={draft.at} />.
          </p>
        </Notice>
      )}
      <textarea
        aria-label="Text"
        required
        rows={5}
        placeholder="One fact that stands alone, with its reason"
        value={shown('content')}
        onInput={({ currentTarget }) => edit('content', currentTarget.value)}
      />
      <div class="choices">
        <div class="field">
          Namespace
          <Choice
            label="Namespace"
            none={memory ? undefined : 'by its wording'}
            options={NAMESPACES}
            value={shown('namespace')}
            onChoose={(namespace) => edit('namespace', namespace)}
          />
        </div>
        <div class="field">
          Importance
          <Choice
            label="Importance"
            options={IMPORTANCES}
            value={shown('importance')}
            onChoose={(importance) => edit('importance', importance)}
          />
        </div>
      </div>
      <label>
        Tags
        <input
          placeholder="billing, retries"
          value={shown('tags')}
          onInput={({ currentTarget }) => edit('tags', currentTarget.value)}
        />
      </label>
      <AnchorsField memory={memory} draft={draft} onChange={change} />
      {!state.isSaving &&
        clashes.map((field) => (
          <Notice key={field} isAlert>
            <p>
              <strong>Someone else changed its {field === 'content' ? 'text' : field} meanwhile:</strong>{' '}
              <WordDiff from={draft.edits[field]?.from ?? ''} to={saved[field]} />
            </p>
            <button type="button" onClick={() => edit(field, saved[field])}>
              Take theirs
            </button>
            <button type="button" onClick={() => edit(field, shown(field), saved[field])}>
              Keep mine
            </button>
          </Notice>
        ))}
      {state.error && (
        <div class="problem" role="alert">
          <Message text={state.error} onChoose={choose} />
        </div>
      )}
      <div class="actions">
        <button type="submit" class="primary" aria-disabled={state.isSaving || clashes.length > 0}>
          Save
        </button>
        <button type="button" onClick={cancel}>
          Cancel
        </button>
        <span class="faint">
          <kbd>Ctrl</kbd>
          <kbd>Enter</kbd> saves
        </span>
      </div>
    </form>
  );
}
