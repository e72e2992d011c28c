import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../../common/text.js';
import { useTool } from '../api.js';
import { Answer, Section, Time } from '../parts/parts.js';
import { addressOfItem } from '../route.js';
import { WordDiff } from './word-diff.js';

const LIMITS = { first: 20, most: 1000 };
const LABELS: Record<string, string> = { content: 'text', expiresAt: 'expiry', occurredAt: 'date', memoryType: 'kind' };

function Change({ field, from, to }: { field: string; from: unknown; to: unknown }): VNode | null {
  const shown = (value: unknown): string => [value ?? []].flat().join(', ');
  if (field === 'supersededBy') return to ? <a href={addressOfItem(`m_${to}`)}>Open what replaced it</a> : null;
  if (/Ids?$/.test(field)) return null;
  return (
    <p class="faint">
      {LABELS[field] ?? field}: <WordDiff from={shown(from)} to={shown(to)} />
    </p>
  );
}

export function MemoryHistory({ memoryId }: { memoryId: string }): VNode {
  const [limit, setLimit] = useState(LIMITS.first);
  return (
    <Section title="History">
      <Answer of={useTool('memory_history', { memoryId, limit })}>
        {({ events, total }) => (
          <>
            <ol class="history">
              {events.map(({ at, action, actor, changes }) => (
                <li key={at + action}>
                  <strong>{action}</strong>{' '}
                  <span class="faint">
                    <Time at={at} /> by {actor}
                  </span>
                  {Object.entries(changes).map(([field, change]) => (
                    <Change key={field} field={field} {...change} />
                  ))}
                </li>
              ))}
            </ol>
            {total > limit && limit < LIMITS.most && (
              <button type="button" onClick={() => setLimit(LIMITS.most)}>
                Show {counted(total - limit, 'earlier change')}
              </button>
            )}
          </>
        )}
      </Answer>
    </Section>
  );
}
