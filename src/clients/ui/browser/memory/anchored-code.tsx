// The code that a memory is tied to, and the code that it names without being tied to it.
import type { VNode } from 'preact';
import type { AnchoredCode } from '../../../../memory/anchors/changes.js';
import type { Ref } from '../../../../model/code.js';
import type { Anchor } from '../../../../model/memory.js';
import { call, useTool } from '../api.js';
import { Diff, Source } from '../code/source.js';
import { lastPart } from '../format.js';
import { Badge, Notice, Time } from '../parts/parts.js';
import { report, WriteButton } from '../parts/writes.js';
import { addressOfItem } from '../route.js';
import { keyOf } from './anchors-field.js';
import type { SeenMemory } from './memory-actions.js';

const VERDICTS: Record<string, string> = {
  stale: 'Changed since it was confirmed',
  history: 'The code that this describes has changed since it was recorded',
  orphaned: 'Gone. This is how it was when confirmed',
  elsewhere: 'On another branch. This is how it was when confirmed',
  fresh: 'Unchanged since it was confirmed',
};

export function AnchorView({ anchor }: { anchor: Anchor & Partial<AnchoredCode> }): VNode {
  const { path, name, drilldownID, freshness, confirmedAt, commit, code, diff, confirmedCode } = anchor;
  const label = (
    <>
      <span class="symbol">{name}</span> <span class="faint">{path}</span>
    </>
  );
  return (
    <section class="anchor" aria-label="Anchored code">
      <header>
        {drilldownID ? <a href={addressOfItem(drilldownID)}>{label}</a> : <span>{label}</span>}
        <Badge of={freshness} />
      </header>
      {confirmedAt && (
        <p class="faint">
          {VERDICTS[freshness ?? ''] ?? 'Confirmed'} <Time at={confirmedAt} />
          {commit && `, at ${commit.slice(0, 8)}`}.{anchor.was && ` It was ${anchor.was}.`}
          {anchor.isCut && ' Only its start is shown.'}
        </p>
      )}
      {diff && <Diff diff={diff} path={path} code={code ?? ''} firstLine={anchor.startLine ?? 1} />}
      {confirmedCode && <Source text={confirmedCode} path={path} />}
      {code && (diff || confirmedCode) && <p class="faint">As it is now:</p>}
      {code && <Source text={code} path={path} firstLine={anchor.startLine} />}
    </section>
  );
}

export function UnanchoredNames({ memory: { id: memoryId, version, anchors } }: { memory: SeenMemory }): VNode {
  const { names = [] } = useTool('unanchored_names', { memoryId }).data ?? {};
  const undefinedNames = names.filter(({ candidates }) => candidates.length === 0).map(({ name }) => name);
  const tie = ({ drilldownID = '', qualifiedName }: Ref): Promise<unknown> => {
    const update = { memoryId, version, confirm: false, anchors: [...anchors.map(keyOf), drilldownID] };
    return report(call('memory_update', update), `Tied to ${qualifiedName}.`);
  };
  return (
    <>
      {names
        .filter(({ candidates }) => candidates.length > 0)
        .map(({ name, candidates }) => (
          <Notice key={name}>
            <p>
              It is not tied to <code>{name}</code>
              {candidates.length > 1 && ', since several definitions have that name'}. Tie it to:
            </p>
            {candidates.map((ref) => (
              <WriteButton key={ref.drilldownID} onPress={() => tie(ref)}>
                {ref.qualifiedName}{' '}
                <span class="faint" title={ref.path}>{`${lastPart(ref.path)}:${ref.startLine}`}</span>
              </WriteButton>
            ))}
          </Notice>
        ))}
      {undefinedNames.length > 0 && (
        <Notice>
          <p>
            It is not tied to <code>{undefinedNames.join(', ')}</code>, which this project does not define.
          </p>
        </Notice>
      )}
    </>
  );
}
