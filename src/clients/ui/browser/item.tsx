import type { VNode } from 'preact';
import { CodeDetail } from './code/code-detail.js';
import { MemoryDetail } from './memory/memory-detail.js';
import { route } from './route.js';

/** Whatever an ID, a path or a symbol's name stands for. `line` is marked unless the address names another. */
export function Item({ reference, line }: { reference: string; line?: number }): VNode {
  if (/^m_[\da-f]{12}$/.test(reference)) return <MemoryDetail memoryId={reference} />;
  const { params } = route.value;
  const [, from, to] = /(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?$/.exec(reference) ?? [];
  const marked = Number(params.line ?? from) || line;
  const mark = marked ? { line: marked, endLine: Number(to) || undefined, name: params.mark } : undefined;
  return <CodeDetail reference={reference} mark={mark} />;
}
