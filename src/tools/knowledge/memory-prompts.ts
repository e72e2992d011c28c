import * as z from 'zod';
import { counted } from '../../common/text.js';
import { savedHead, savedLine } from '../../drilldown/memory/saved-text.js';
import { paged } from '../../drilldown/memory/view-text.js';
import { BUILT_IN_PROMPTS, type BuiltInPrompt } from '../../memory/prompts/built-in.js';
import { presentSaved, TextLibrary } from '../../memory/prompts/library.js';
import { deletePrompt, findPrompt, promptMenu, runPrompt, savePrompt } from '../../memory/prompts/prompts.js';
import { PROMPTS } from '../../store/knowledge/saved-text-table.js';
import { actionFor, byAction, listText } from '../framework/actions.js';
import { defineTool } from '../framework/tool.js';
import { paging, savedText } from './knowledge-arguments.js';

const input = z.object({
  action: z.enum(['save', 'list', 'get', 'run', 'delete']),
  ...savedText,
  name: savedText.name.optional(),
  content: z
    .string()
    .min(1)
    .optional()
    .describe('The text, with {{variables}}. Braces in fenced code stay as they are'),
  filePath: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .optional()
    .describe('In place of content: a text, Markdown, YAML or JSON file in the project'),
  skipEnrichment: z.boolean().default(false).describe('Do not have the LLM fill in descriptions and tags'),
  ...paging,
});

const action = actionFor<z.output<typeof input>>();
const named = { needs: ['name'], example: { name: 'code-review' } } as const;
const SAVING = { name: 'code-review', content: 'Review {{file}} for {{concern}}.' };

const save = action({
  needs: ['name'],
  takes: ['content', 'filePath', 'description', 'tags', 'domain', 'variablesDef', 'skipEnrichment'],
  example: SAVING,
  run: savePrompt,
  render: (prompt) => `${prompt.created ? 'Saved' : 'Replaced'} ${savedHead(prompt)}`,
});

const list = action({
  takes: ['domain', 'tags', 'namePattern', 'limit', 'offset'],
  async run(context, args) {
    const { items, total } = await new TextLibrary(context, PROMPTS).list(args);
    const prompts = items.map((item) => ({ ...presentSaved(item), content: undefined }));
    return { prompts, total, builtIn: BUILT_IN_PROMPTS.map(({ name }) => name) };
  },
  render: ({ prompts, total, builtIn }, { args: { offset }, budget }) =>
    listText(`${counted(total, 'saved prompt')}. Built in: ${builtIn.join(', ')}`, prompts.map(savedLine), budget, {
      offset,
      total,
    }),
});

const get = action({
  ...named,
  takes: ['domain', 'offset'],
  run: findPrompt,
  render: (prompt, { args: { offset }, budget }) =>
    paged(prompt.content.slice(offset), offset, budget, (text) => `${savedHead(prompt)}\n\n${text}`, 'the same call'),
});

const run = action({
  ...named,
  takes: ['domain', 'variables', 'offset'],
  run: (context, args) => runPrompt(context, args, args.variables),
  render: ({ content }, { args: { offset }, budget }) =>
    paged(content.slice(offset), offset, budget, (text) => text, 'the same call'),
});

const remove = action({
  ...named,
  takes: ['domain'],
  erases: true,
  run: deletePrompt,
  render: ({ name, domain }) => `Deleted the prompt ${name} from the ${domain} domain.`,
});

export const memoryPrompts = defineTool({
  name: 'memory_prompts',
  subcogName: 'subcog_prompts',
  description:
    'Reusable prompts with {{variables}}: save, list, get, run (fill in) or delete one. Hosts also offer them as MCP prompts.',
  toolsets: ['subcog'],
  effect: 'destroys',
  input,
  example: { action: 'save', ...SAVING },
  ...byAction('memory_prompts', input, 'action', { save, list, get, run, delete: remove }),
});

export type MenuEntry = Omit<BuiltInPrompt, 'content'>;

export const listPrompts = defineTool({
  name: 'list_prompts',
  description: "Serves MCP's prompts/list.",
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({}),
  example: {},
  async run(_args, call): Promise<{ prompts: MenuEntry[] }> {
    const { memories } = call.services;
    const prompts = memories.isKnownEmpty
      ? BUILT_IN_PROMPTS
      : await promptMenu(await memories.open(call, { patienceMs: 0 }));
    return { prompts: prompts.map(({ name, description, variables }) => ({ name, description, variables })) };
  },
  render: (menu): string => JSON.stringify(menu),
});
