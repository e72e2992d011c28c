// Lists of code and memories, as a definition's page and the page of changes show them.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Ref } from '../../../../model/code.js';
import type { MemoryLink } from '../../../../model/memory.js';
import { OriginIcon } from '../memory/memory-row.js';
import { Row } from '../parts/panes.js';
import { Badge, Section } from '../parts/parts.js';
import { addressOfItem } from '../route.js';
import { Kind, QualifiedName } from './code-row.js';

const SHOWN_AT_FIRST = 12;

export type Site = Ref & { line?: number; access?: string };

/** The first few rows, and a button for the rest. */
export function Box({
  rows,
  shown = SHOWN_AT_FIRST,
  isDense = true,
}: {
  rows: VNode[];
  shown?: number;
  isDense?: boolean;
}): VNode {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && rows.length > shown + 2;
  return (
    <div class={isDense ? 'box dense' : 'box'}>
      {isCut ? rows.slice(0, shown) : rows}
      {isCut && (
        <button type="button" class="quiet" onClick={() => setWhole(true)}>
          Show all {rows.length}
        </button>
      )}
    </div>
  );
}

export const countOf = (shown: number, total = shown): string =>
  total > shown ? `${shown} of ${total}` : String(total);

/** `uses` is the name that the site's line calls or uses. */
export function SiteRow({ site, uses, aside }: { site: Site; uses?: string; aside?: ComponentChildren }): VNode {
  const { drilldownID, kind, path, startLine, line, access } = site;
  return (
    <Row href={drilldownID && addressOfItem(drilldownID, line, uses)}>
      <span class="line">
        <Kind of={kind} />
        <QualifiedName of={site} />
        <span class="faint rest">
          {path}:{line ?? startLine}
        </span>
        <Badge of={access} />
        {aside}
      </span>
    </Row>
  );
}

interface LinksProps {
  title: string;
  refs: readonly Site[];
  total?: number;
  uses?: string;
}

export function Links({ title, refs, total, uses }: LinksProps): VNode | null {
  if (refs.length === 0) return null;
  return (
    <Section title={title} aside={countOf(refs.length, total)}>
      <Box rows={refs.map((site) => <SiteRow key={site.drilldownID} site={site} uses={uses} />)} />
    </Section>
  );
}

export function Lines({ of }: { of: readonly { path: string; line: number; text?: string }[] }): VNode {
  const rows = of.map(({ path, line, text }, at) => (
    <Row key={at} href={addressOfItem(`${path}:${line}`)}>
      <span class="line">
        <span class="faint clipped">
          {path}:{line}
        </span>
        <code class="rest">{text}</code>
      </span>
    </Row>
  ));
  return <Box rows={rows} />;
}

export function MemoryLinks({ of }: { of: readonly MemoryLink[] }): VNode | null {
  if (of.length === 0) return null;
  const rows = of.map(({ id, drilldownID, preview, freshness }) => (
    <Row key={id} href={addressOfItem(drilldownID)}>
      <span class="line">
        <OriginIcon of="memory" />
        <span class="prose">{preview}</span>
        <Badge of={freshness} />
      </span>
    </Row>
  ));
  return (
    <Section title="Memories" aside={of.length}>
      <Box rows={rows} isDense={false} />
    </Section>
  );
}
