import * as z from 'zod';
import { counted } from '../../common/text.js';
import { savedHead, savedLine } from '../../drilldown/memory/saved-text.js';
import { paged } from '../../drilldown/memory/view-text.js';
import { deleteSaved, presentSaved, TextLibrary } from '../../memory/prompts/library.js';
import { findTemplate, renderSaved, saveTemplate } from '../../memory/prompts/templates.js';
import { OUTPUT_FORMATS } from '../../model/saved-text.js';
import { TEMPLATES } from '../../store/knowledge/saved-text-table.js';
import { actionFor, byAction, listText } from '../framework/actions.js';
import { searchArguments } from '../framework/search-arguments.js';
import { defineTool } from '../framework/tool.js';
import { namespace } from '../memory/memory-arguments.js';
import { paging, savedText } from './knowledge-arguments.js';

const LIMITS = { list: 20, render: 10 };

const input = z.object({
  action: z.enum(['save', 'list', 'get', 'render', 'delete']),
  ...savedText,
  name: savedText.name.optional(),
  content: z
    .string()
    .min(1)
    .optional()
    .describe(
      'Like "{{total_count}} notes:{{#each memories}} {{memory.content}}{{/each}}". A memory has id, content, namespace, tags, score and labels',
    ),
  outputFormat: z.enum(OUTPUT_FORMATS).default('markdown').describe('In json and xml, values are escaped'),
  version: z.int().min(1).optional().describe('Default: the latest, or for delete, all'),
  query: searchArguments.query.optional().describe('Which memories to render. Default: the newest'),
  namespaces: z.array(namespace).optional(),
  format: z.enum(OUTPUT_FORMATS).optional().describe('For render, in place of the saved outputFormat'),
  limit: paging.limit.unwrap().optional().describe(`Default ${LIMITS.list} templates, or ${LIMITS.render} memories`),
  offset: paging.offset,
});

const action = actionFor<z.output<typeof input>>();
const named = { needs: ['name'], example: { name: 'briefing' } } as const;
const SAVING = { name: 'briefing', content: '{{#each memories}}- {{memory.content}}\n{{/each}}' };

const save = action({
  needs: ['name', 'content'],
  takes: ['description', 'tags', 'domain', 'outputFormat', 'variablesDef'],
  example: SAVING,
  run: saveTemplate,
  render: (template) => `Saved ${savedHead(template)}`,
});

const list = action({
  takes: ['domain', 'tags', 'namePattern', 'limit', 'offset'],
  async run(context, { limit = LIMITS.list, ...query }) {
    const { items, total } = await new TextLibrary(context, TEMPLATES).list({ ...query, limit });
    return { templates: items.map((item) => ({ ...presentSaved(item), content: undefined })), total };
  },
  render: ({ templates, total }, { args: { offset }, budget }) =>
    listText(counted(total, 'template'), templates.map(savedLine), budget, { offset, total }),
});

const get = action({
  ...named,
  takes: ['version', 'domain', 'offset'],
  run: findTemplate,
  render(template, { args: { offset }, budget }) {
    const head = `${savedHead(template)}\nVersions: ${template.versions.slice(-20).join(', ')}`;
    return paged(template.content.slice(offset), offset, budget, (text) => `${head}\n\n${text}`, 'the same call');
  },
});

const render = action({
  ...named,
  takes: ['version', 'domain', 'query', 'namespaces', 'limit', 'format', 'variables', 'offset'],
  showsMemories: true,
  run: (context, { limit = LIMITS.render, ...request }) => renderSaved(context, { ...request, limit }),
  render: ({ content }, { args: { offset }, budget }) =>
    content.trim()
      ? paged(content.slice(offset), offset, budget, (text) => text, 'the same call')
      : 'The template gave no text.',
});

const remove = action({
  ...named,
  takes: ['version', 'domain'],
  erases: true,
  run: (context, address) => deleteSaved(context, TEMPLATES, address),
  render: ({ name, domain, count }) =>
    `Deleted ${counted(count, 'version')} of the template ${name} from the ${domain} domain.`,
});

export const memoryTemplates = defineTool({
  name: 'memory_templates',
  subcogName: 'subcog_templates',
  description:
    'Templates that lay out memories as Markdown, JSON or XML: save, list, get, render or delete one. Each save makes a new version.',
  toolsets: ['subcog'],
  effect: 'destroys',
  input,
  example: { action: 'save', ...SAVING },
  ...byAction('memory_templates', input, 'action', { save, list, get, render, delete: remove }),
});
