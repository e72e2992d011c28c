import type { VNode } from 'preact';
import type { Anchor, Memory } from '../../../../model/memory.js';
import { lastPart } from '../format.js';
import { Badge } from '../parts/parts.js';
import { type Draft, listOf } from './drafts.js';

/** How `memory_update` knows one of a memory's own anchors, even one that is ambiguous or gone. */
export const keyOf = ({ drilldownID, path, name }: Anchor): string => drilldownID ?? (name ? `${path}:${name}` : path);

/** All that the field lists. */
export function anchorsOf(memory: Memory | undefined, { removed, typed, chosen }: Draft): string[] {
  const kept = (memory?.anchors ?? []).map(keyOf).filter((key) => !removed.includes(key));
  return [...kept, ...chosen.map(({ open }) => open), ...listOf(typed)];
}

interface AnchorsFieldProps {
  memory?: Memory;
  draft: Draft;
  onChange(changes: Partial<Draft>): void;
}

export function AnchorsField({ memory, draft: { removed, typed, chosen }, onChange }: AnchorsFieldProps): VNode {
  const chip = (key: string, label: string, changes: Partial<Draft>, anchor?: Anchor): VNode => (
    <li key={key} class="chip" title={anchor?.path}>
      <code>{label}</code>
      {anchor?.name && <span class="faint">{lastPart(anchor.path)}</span>}
      <Badge of={anchor?.freshness === 'fresh' ? undefined : anchor?.freshness} />
      <button type="button" class="quiet" aria-label={`Remove ${label}`} onClick={() => onChange(changes)}>
        ×
      </button>
    </li>
  );
  return (
    <div class="field">
      Anchors
      <ul class="chips">
        {memory?.anchors
          .filter((anchor) => !removed.includes(keyOf(anchor)))
          .map((anchor) =>
            chip(keyOf(anchor), anchor.name ?? anchor.path, { removed: [...removed, keyOf(anchor)] }, anchor),
          )}
        {chosen.map((link) => chip(link.open, link.label, { chosen: chosen.filter((other) => other !== link) }))}
      </ul>
      <input
        aria-label="Anchors"
        placeholder="Add symbols or paths that it is about"
        value={typed}
        onInput={({ currentTarget }) => onChange({ typed: currentTarget.value })}
      />
    </div>
  );
}
