import type { Anchor, Freshness } from '../common/memory.js';
import { clip, oneLine } from '../common/text.js';
import { idSuffix } from './refs.js';

const MAX_LISTED = 12;
const MEANINGS: Record<Freshness, string> = {
  fresh: '',
  stale: 'stale: the code has changed',
  orphaned: 'orphaned: the code is gone',
  elsewhere: 'elsewhere: the code is on another branch',
};

export function anchorLine(anchor: Anchor): string {
  const { path, name, freshness, was } = anchor;
  const remarks = [freshness ? MEANINGS[freshness] : 'not checked here', was && `was ${was}`]
    .filter(Boolean)
    .join('; ');
  const plain = (text: string): string => clip(oneLine(text), 240);
  return `${plain(`${name ?? ''} ${path}`)}${idSuffix(anchor)}${remarks && ` (${plain(remarks)})`}`;
}

export function anchorLines(anchors: readonly Anchor[]): string[] {
  const lines = anchors.slice(0, MAX_LISTED).map((anchor) => `Anchored to ${anchorLine(anchor)}`);
  return anchors.length > MAX_LISTED ? [...lines, `… and ${anchors.length - MAX_LISTED} more anchors.`] : lines;
}
