import * as z from 'zod';
import { describeNamespaces, type NamespaceEntry } from '../../memory/search/topics.js';
import { defineTool } from '../framework/tool.js';

export const memoryNamespaces = defineTool({
  name: 'memory_namespaces',
  subcogName: 'subcog_namespaces',
  description: 'The namespaces that memories are filed under, with the words that select each and how many it holds.',
  toolsets: ['subcog'],
  effect: 'reads',
  input: z.object({}),
  example: {},
  async run(_args, call): Promise<{ namespaces: NamespaceEntry[] }> {
    return { namespaces: describeNamespaces(await call.services.memories.open(call)) };
  },
  render: ({ namespaces }): string =>
    namespaces
      .map(
        ({ name, count, purpose, signalWords }) => `${name} (${count}): ${purpose}. Signals: ${signalWords.join(', ')}`,
      )
      .join('\n'),
});
