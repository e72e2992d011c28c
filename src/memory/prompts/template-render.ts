// Hooks load this too, so it must import nothing heavy.
import type { OutputFormat } from '../../common/saved-text.js';
import { outputFor, type Value } from './template-output.js';
import type { Node, Template } from './template-syntax.js';

export interface TemplateMemory {
  id: string;
  content: string;
  namespace: string;
  tags: string[];
  score?: number;
  /** Its namespace, its date and any doubt about it. */
  labels: string;
}

type Scope = ReadonlyMap<string, Value>;

function skeletonOf(nodes: readonly Node[]): string {
  return nodes.map((node) => (typeof node === 'string' ? node : 'body' in node ? skeletonOf(node.body) : '')).join('');
}

function holds(value: Value): boolean {
  return typeof value === 'object' ? Object.keys(value).length > 0 : Boolean(value) && value !== 'false';
}

export function renderTemplate(
  { nodes }: Template,
  format: OutputFormat,
  memories: readonly TemplateMemory[],
  variables: Scope,
): string {
  const counts: Record<string, number> = {};
  for (const { namespace } of memories) counts[namespace] = (counts[namespace] ?? 0) + 1;
  const output = outputFor(format, skeletonOf(nodes));
  const write = (nodes: readonly Node[], scope: Scope): void => {
    for (const node of nodes) {
      if (typeof node === 'string') output.text(node);
      else if (!('body' in node)) output.value(scope.get(node.name));
      else if (holds(scope.get(node.name)) === (node.keyword === 'unless')) write(node.otherwise, scope);
      else if (node.keyword !== 'each') write(node.body, scope);
      else {
        for (const [index, memory] of memories.entries()) {
          if (index > 0) output.nextItem();
          const fields = Object.entries(memory).map(([field, value]): [string, Value] => [`memory.${field}`, value]);
          write(
            node.body,
            new Map([
              ...scope,
              ...fields,
              ['@index', index],
              ['@first', index === 0],
              ['@last', index === memories.length - 1],
            ]),
          );
        }
      }
    }
  };
  const statistics = { total_count: memories.length, namespace_counts: counts };
  write(nodes, new Map<string, Value>([...variables, ...Object.entries({ memories, ...statistics, statistics })]));
  return output.toString();
}
