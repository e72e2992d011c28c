import * as z from 'zod';
import { defineTool } from '../framework/tool.js';

export const subcogSync = defineTool({
  name: 'subcog_sync',
  aliases: ['memory_sync'],
  description: 'Answers prompts that were written for Subcog.',
  toolsets: [],
  unlisted: true,
  effect: 'reads',
  input: z.object({ direction: z.string().optional() }),
  example: {},
  run: async (): Promise<{ message: string }> => ({
    message: 'There is nothing to sync: every memory is stored for good when it is captured.',
  }),
  render: ({ message }): string => message,
});
