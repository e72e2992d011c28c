import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RelatedRef } from '../../../../drilldown/code/view.js';
import type { Ref } from '../../../../model/code.js';
import { lastPart } from '../format.js';
import { addressOfItem } from '../route.js';
import { Kind, QualifiedName } from './code-row.js';
import { countOf } from './links.js';

const SHOWN_AT_FIRST = 5;
/** A node and the gap under it, in pixels, as in the style sheet. */
const PITCH = 44;

export interface Side {
  title: string;
  refs: readonly RelatedRef[];
  /** When there are more than `refs` holds. */
  total?: number;
}

function Label({ of, line, among }: { of: Ref; line?: number; among?: readonly Ref[] }): VNode {
  const isFile = of.qualifiedName === of.path || of.name === lastPart(of.path);
  return (
    <>
      <Kind of={of.kind} />
      {isFile ? <span class="symbol">{lastPart(of.path)}</span> : <QualifiedName of={of} among={among} />}
      <span class="faint clipped">{isFile && !line ? of.path : `${lastPart(of.path)}:${line ?? of.startLine}`}</span>
    </>
  );
}

function Nodes({ title, refs, uses }: Side & { uses: string }): VNode {
  return (
    <ul aria-label={title}>
      {refs.map((ref) => (
        <li key={ref.drilldownID}>
          <a
            class="node"
            href={addressOfItem(ref.drilldownID, ref.line, uses)}
            data-confidence={ref.confidence}
            title={`${ref.qualifiedName} in ${ref.path}`}
          >
            <Label of={ref} line={ref.line} among={refs} />
          </a>
        </li>
      ))}
      {refs.length === 0 && <li class="faint none">None bound</li>}
    </ul>
  );
}

/** Curves between a column of nodes and the middle. Those that are not certain are dashed. */
function Wires({ refs, isIncoming }: { refs: Side['refs']; isIncoming?: boolean }): VNode {
  const height = Math.max(1, refs.length) * PITCH;
  return (
    <svg width="56" height={height} aria-hidden="true">
      {refs.map(({ drilldownID, confidence = 'exact' }, at) => {
        const ends = [(at + 0.5) * PITCH, height / 2];
        const [from, to] = isIncoming ? ends : ends.reverse();
        return (
          <g key={drilldownID} data-confidence={confidence}>
            <path d={`M0 ${from}C28 ${from} 22 ${to} 51 ${to}`} />
            <polygon points={`56,${to} 50,${Number(to) - 3} 50,${Number(to) + 3}`} />
          </g>
        );
      })}
    </svg>
  );
}

/** What leads to a definition or file on the left, and what it leads to on the right. */
export function CallGraph({ target, from, to }: { target: Ref; from: Side; to: Side }): VNode | null {
  const [isWhole, setWhole] = useState(false);
  if (from.refs.length + to.refs.length === 0) return null;
  const shown = ({ refs }: Side): Side['refs'] => (isWhole ? refs : refs.slice(0, SHOWN_AT_FIRST));
  const heading = ({ title, refs, total = refs.length }: Side): VNode => (
    <h2>
      {title} <span class="aside">{countOf(refs.length, total)}</span>
    </h2>
  );
  return (
    <figure class="calls" aria-label="Call graph">
      {heading(from)}
      {heading(to)}
      <Nodes title={from.title} refs={shown(from)} uses={target.name} />
      <Wires refs={shown(from)} isIncoming />
      <div class="node target">
        <Label of={target} />
      </div>
      <Wires refs={shown(to)} />
      <Nodes title={to.title} refs={shown(to)} uses={target.name} />
      {Math.max(from.refs.length, to.refs.length) > SHOWN_AT_FIRST && (
        <button type="button" class="quiet" onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : 'Show all'}
        </button>
      )}
    </figure>
  );
}
