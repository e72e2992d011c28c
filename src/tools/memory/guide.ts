import * as z from 'zod';
import { defineTool } from '../framework/tool.js';
import { HELP_TOPIC_NAMES, type HelpTopic, helpText } from './help-topics.js';

export const guide = defineTool({
  name: 'guide',
  subcogName: 'prompt_understanding',
  aliases: ['subcog_guide', 'memory_guide'],
  description: 'How to use Fovea well: when to recall, and what to capture.',
  toolsets: ['subcog'],
  effect: 'reads',
  input: z.object({ topic: z.enum(HELP_TOPIC_NAMES).optional() }),
  example: { topic: 'capture' },
  run: async ({ topic }): Promise<{ topic?: HelpTopic; guide: string; topics: HelpTopic[] }> => ({
    topic,
    guide: helpText(topic),
    topics: HELP_TOPIC_NAMES,
  }),
  render: (result): string => result.guide,
});
