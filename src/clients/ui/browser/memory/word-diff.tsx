import { diffWordsWithSpace } from 'diff';
import type { VNode } from 'preact';
import { clip } from '../../../../common/text.js';

/** Characters shown on either side of a change, and of a change itself. */
const SHOWN = { around: 50, changed: 600 };
/** Beyond this many changed words a text was rewritten, and a diff would be slow and unreadable. */
const MAX_EDITS = 200;

function shortened(text: string, isFirst: boolean, isLast: boolean): string {
  if (text.length <= 3 * SHOWN.around) return text;
  const head = isFirst ? '' : text.slice(0, SHOWN.around).replace(/\S*$/, '');
  const tail = isLast ? '' : text.slice(-SHOWN.around).replace(/^\S*/, '');
  return `${head}…${tail}`;
}

/** The part of a text that changed, with a little of what is around it. */
export function WordDiff({ from, to }: { from: string; to: string }): VNode {
  const parts = diffWordsWithSpace(from, to, { maxEditLength: MAX_EDITS }) ?? [
    { value: from, removed: true, added: false },
    { value: to, removed: false, added: true },
  ];
  return (
    <span class="prose word-diff">
      {parts.map(({ value, added, removed }, at) => {
        if (added) return <ins key={at}>{clip(value, SHOWN.changed)}</ins>;
        if (removed) return <del key={at}>{clip(value, SHOWN.changed)}</del>;
        return shortened(value, at === 0, at === parts.length - 1);
      })}
    </span>
  );
}
