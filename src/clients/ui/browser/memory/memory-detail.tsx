import type { VNode } from 'preact';
import { useReducer, useState } from 'preact/hooks';
import { clip } from '../../../../common/text.js';
import type { MemoryView } from '../../../../drilldown/memory/view.js';
import type { AnchoredCode } from '../../../../memory/anchors/changes.js';
import { nameKey, namesOf } from '../../../../model/knowledge.js';
import type { Anchor, Memory } from '../../../../model/memory.js';
import { isMissing, useTool } from '../api.js';
import { Notes, Problem } from '../parts/message.js';
import { Answer, Badge, Empty, Facts, Notice, Section, Time } from '../parts/parts.js';
import { addressOf, go } from '../route.js';
import { AnchorView, UnanchoredNames } from './anchored-code.js';
import { NO_DRAFT, storeDraft, storedDraft } from './drafts.js';
import { filterTerm } from './filter.js';
import { MemoryActions, type SeenMemory } from './memory-actions.js';
import { discardDraft, MemoryForm } from './memory-form.js';
import { MemoryHistory } from './memory-history.js';
import { MemoryRow, titleOf } from './memory-row.js';

const NAME_LENGTH = 80;

export function MemoryDetail({ memoryId, onSettled }: { memoryId: string; onSettled?(): void }): VNode {
  const query = useTool('memory_get', { memoryId });
  if (isMissing(query)) return <Erased memory={query.data} />;
  return <Answer of={query}>{(memory) => <Whole key={memory.id} stored={memory} onSettled={onSettled} />}</Answer>;
}

function Erased({ memory }: { memory: Memory | undefined }): VNode {
  const text = memory && storedDraft(memory.id)?.edits.content?.to;
  const keep = (): void => {
    const to = [storedDraft()?.edits.content?.to, text].filter(Boolean).join('\n\n');
    storeDraft(undefined, { ...NO_DRAFT, edits: { content: { from: '', to } } });
    storeDraft(memory?.id);
    go(addressOf('memories', { open: 'new' }));
  };
  return (
    <Empty title={memory ? 'This memory was erased' : 'There is no such memory'}>
      <p>{memory ? `“${clip(memory.content, NAME_LENGTH)}”` : 'It may have been erased.'}</p>
      {text && (
        <button type="button" onClick={keep}>
          Make a new memory of your draft
        </button>
      )}
    </Empty>
  );
}

function Whole({ stored, onSettled }: { stored: SeenMemory; onSettled?(): void }): VNode {
  const [isEditing, setEditing] = useState(false);
  const [, redraw] = useReducer((count: number, _: unknown) => count + 1, 0);
  const isDeleted = stored.status === 'deleted';
  const opened = useTool('drill_down', isDeleted ? undefined : { drilldownID: stored.id, zoomLevel: 'close' });
  const view = opened.data?.type === 'memory' ? opened.data : undefined;
  // The version that a write names must be that of the diff beside it.
  const memory = view?.target ?? stored;
  const folders = memory.anchors.filter(({ drilldownID }) => drilldownID?.endsWith('/'));
  const anchors: (Anchor | AnchoredCode)[] = isDeleted ? memory.anchors : [...(view?.anchoredCode ?? []), ...folders];
  const draftedAt = storedDraft(memory.id)?.at;
  const edit = (): void => setEditing(true);
  return (
    <div class={memory.anchors.length > 0 ? 'memory beside' : 'memory'}>
      <div class="statement">
        <h1>
          <span class="namespace">{titleOf(memory)}</span>{' '}
          <Badge of={memory.status === 'active' ? undefined : memory.status} /> <Badge of={memory.freshness} />
        </h1>
        {isEditing ? (
          <MemoryForm memory={memory} onClose={() => setEditing(false)} onReopen={edit} />
        ) : (
          <>
            <p class="prose lead">{memory.content}</p>
            <MemoryActions memory={memory} showsCode={view !== undefined} onEdit={edit} onSettled={onSettled} />
            {draftedAt && (
              <Notice>
                <p>
                  You have an unsaved edit from <Time at={draftedAt} />.
                </p>
                <button type="button" onClick={edit}>
                  Continue
                </button>
                <button type="button" onClick={() => redraw(discardDraft(memory.id, edit))}>
                  Discard
                </button>
              </Notice>
            )}
            {!isDeleted && <UnanchoredNames memory={memory} />}
          </>
        )}
      </div>
      <div class="evidence">
        {opened.error && !isMissing(opened) && <Problem error={opened.error} />}
        <Notes notes={view?.notes} />
        {anchors.map((anchor, at) => (
          <AnchorView key={at} anchor={anchor} />
        ))}
      </div>
      <div class="particulars">
        <Details memory={memory} entities={view?.entities ?? []} />
        {view && view.related.length > 0 && (
          <Section title="Related">
            <div class="box">
              {view.related.map((other) => (
                <MemoryRow key={other.id} memory={other} aside={<Badge of={other.relation} />} />
              ))}
            </div>
          </Section>
        )}
        <MemoryHistory memoryId={memory.id} />
      </div>
    </div>
  );
}

function Details({ memory, entities }: { memory: Memory; entities: MemoryView['entities'] }): VNode {
  const chips = (words: string[], addressFor: (word: string) => string): VNode[] | false =>
    words.length > 0 &&
    words.map((word) => (
      <a class="badge" key={word} href={addressFor(word)}>
        {word}
      </a>
    ));
  // A name that the graph does not have still leads to the memories that share it.
  const addressOfEntity = (name: string): string => {
    const open = entities.find((entity) => namesOf(entity).map(nameKey).includes(nameKey(name)))?.id;
    return open ? addressOf('entities', { open }) : addressOf('memories', { q: filterTerm('entity', name) });
  };
  const reach = { project: memory.project ?? 'this project', user: 'all your projects', org: 'the organisation' };
  return (
    <Section title="Details">
      <Facts
        of={{
          Recorded: <Time at={memory.occurredAt} />,
          By: memory.speaker ?? memory.author,
          Kind: `${memory.memoryType}, ${memory.importance} importance`,
          'Holds for': reach[memory.domain],
          Tags: chips(memory.tags, (tag) => addressOf('memories', { q: filterTerm('tag', tag) })),
          Entities: chips(memory.entities, addressOfEntity),
          Source: memory.source,
          Reasoning: memory.reasoning,
          Expires: memory.expiresAt && <Time at={memory.expiresAt} />,
          Id: <code>{memory.id}</code>,
        }}
      />
    </Section>
  );
}
