import * as z from 'zod';
import { FoveaError } from '../../common/errors.js';
import { clip } from '../../common/text.js';
import { parseResourceUri } from '../../drilldown/memory/resource-uri.js';
import { readMemoryResource } from '../../drilldown/memory/resources.js';
import { defineTool } from '../framework/tool.js';
import { HELP_TOPIC_NAMES, helpText } from '../memory/help-topics.js';

export interface ResourceContent {
  mimeType: string;
  text: string;
}

export const readResource = defineTool({
  name: 'read_resource',
  description: "Serves MCP's resources/read.",
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({ uri: z.string() }),
  example: { uri: 'fovea://help' },
  async run({ uri }, call): Promise<ResourceContent> {
    const resource = parseResourceUri(uri);
    if (resource.kind !== 'help') {
      const content = await readMemoryResource(await call.services.memories.open(call), resource);
      return { mimeType: 'application/json', text: JSON.stringify(content) };
    }
    const topic = HELP_TOPIC_NAMES.find((name) => name === resource.name?.toLowerCase());
    if (resource.name && !topic) {
      const topics = HELP_TOPIC_NAMES.join(', ');
      throw new FoveaError('not_found', `There is no help on "${clip(resource.name, 60)}". The topics are ${topics}.`);
    }
    return { mimeType: 'text/markdown', text: helpText(topic) };
  },
  render: ({ text }): string => text,
});
