import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../../../common/text.js';
import type { CodeView } from '../../../../drilldown/code/view.js';
import type { Background, Origin } from '../../../../model/history.js';
import { OriginIcon } from '../memory/memory-row.js';
import { Badge, Section, Time } from '../parts/parts.js';
import { addressOfItem } from '../route.js';

/** Besides the memories, which are never hidden. The source is below, and should not be far. */
const SHOWN_AT_FIRST = 3;

interface Moment {
  origin: Origin;
  date: string;
  href: string;
  text: string;
  detail?: string;
  state?: string;
}

function momentsOf({ memories, history, documents, conversations }: CodeView & Background): Moment[] {
  const moments: Moment[] = [
    ...memories.map(
      ({ date, drilldownID, preview, freshness }): Moment => ({
        origin: 'memory',
        date,
        href: addressOfItem(drilldownID),
        text: preview,
        state: freshness === 'fresh' ? undefined : freshness,
      }),
    ),
    ...conversations.map(
      ({ date, drilldownID, preview }): Moment => ({
        origin: 'conversation',
        date,
        href: addressOfItem(drilldownID),
        text: preview,
      }),
    ),
    ...documents.map(
      ({ date, drilldownID, startLine, title, text, status }): Moment => ({
        origin: 'document',
        date,
        href: addressOfItem(drilldownID, startLine),
        text: title,
        detail: oneLine(text),
        state: status,
      }),
    ),
    ...history.map(
      ({ date, drilldownID, subject, reason, revertedBy }): Moment => ({
        origin: 'commit',
        date,
        href: addressOfItem(drilldownID),
        text: subject,
        detail: reason,
        state: revertedBy && 'reverted',
      }),
    ),
  ];
  return moments.sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
}

/** The commits, documents, conversations and memories about a definition or file, newest first. */
export function Timeline({ view }: { view: CodeView & Background }): VNode | null {
  const [isWhole, setWhole] = useState(false);
  const all = momentsOf(view);
  if (all.length === 0) return null;
  // A commit that gives no reason tells least.
  const isBare = ({ origin, detail }: Moment): number => Number(origin === 'commit' && !detail);
  const rest = all
    .filter(({ origin }) => origin !== 'memory')
    .sort((a, b) => isBare(a) - isBare(b))
    .slice(SHOWN_AT_FIRST);
  const hidden = isWhole || rest.length < 2 ? [] : rest;
  const more = hidden.length > 0 && (
    <button type="button" class="link" onClick={() => setWhole(true)}>
      Show {hidden.length} more
    </button>
  );
  return (
    <Section title="Story" aside={more}>
      <ol class="timeline">
        {all
          .filter((moment) => !hidden.includes(moment))
          .map(({ origin, date, href, text, detail, state }) => (
            <li key={href}>
              <a href={href}>
                <Time at={date} />
                <OriginIcon of={origin} />
                <span class={origin === 'memory' ? 'prose' : 'brief'}>
                  {text} <Badge of={state} />
                </span>
                {detail && (
                  <span class="faint clipped" title={detail}>
                    {detail}
                  </span>
                )}
              </a>
            </li>
          ))}
      </ol>
    </Section>
  );
}
