import { FoveaError } from '../../common/errors.js';
import type { Domain } from '../../model/memory.js';
import type { SavedText } from '../../model/saved-text.js';
import { PROMPTS } from '../../store/knowledge/saved-text-table.js';
import type { TableReader, TableWriter } from '../core/roles.js';
import { Sanitizer } from '../core/sanitizer.js';
import { put } from '../journal/collections.js';
import { BUILT_IN_PROMPTS, type BuiltInPrompt } from './built-in.js';
import { enrichPrompt } from './enrichment.js';
import { fillPrompt, type Values, valuesFor, variablesFrom, variablesUsedIn } from './language/variables.js';
import {
  type Address,
  type DeletedText,
  deleteSaved,
  presentSaved,
  type Shown,
  savedTextFrom,
  type TextDraft,
  TextLibrary,
} from './library.js';

export interface PromptRequest extends Omit<TextDraft, 'content'> {
  content?: string;
  filePath?: string;
  skipEnrichment: boolean;
}

export type Prompt = BuiltInPrompt & Partial<Shown<SavedText>> & { tags: string[]; builtIn?: true };

export interface SavedPrompt extends Shown<SavedText> {
  /** False if it took the place of one of that name. */
  created: boolean;
  enriched: boolean;
  redacted: boolean;
  notes: string[];
}

export interface FilledPrompt {
  name: string;
  description?: string;
  domain?: Domain;
  content: string;
  notes: string[];
}

async function draftOf(root: string, { filePath, content, ...given }: PromptRequest): Promise<TextDraft> {
  if ((content === undefined) === (filePath === undefined)) {
    throw new FoveaError(
      'invalid_argument',
      'Give either "content" or "filePath". A correct call: memory_prompts {"action":"save","name":"review","content":"Review {{file}}."}',
    );
  }
  if (filePath === undefined) return { content: content as string, ...given };
  // It brings a YAML parser, which most daemons never need.
  const { readPromptFile } = await import('./prompt-file.js');
  return { ...(await readPromptFile(root, filePath)), ...given };
}

export async function savePrompt(context: TableWriter, request: PromptRequest): Promise<SavedPrompt> {
  const sanitizer = new Sanitizer();
  const given = savedTextFrom(context, await draftOf(context.workspace.root, request), sanitizer);
  given.variables = variablesFrom(variablesUsedIn(given.content), given.variables);
  const { prompt, enriched, notes } = request.skipEnrichment
    ? { prompt: given, enriched: false, notes: [] }
    : await enrichPrompt(context.caller, given, sanitizer);
  const { createdAt, created } = await context.write(async (tx) => {
    const namesakes = await new TextLibrary(context, PROMPTS, tx).matching(prompt);
    const old = namesakes.find(({ isOwn, record }) => isOwn && context.inSameScope(prompt, record))?.record;
    const { id, createdAt } = old ?? prompt;
    return { changes: [put(PROMPTS, { ...prompt, id, createdAt })], result: { createdAt, created: !old } };
  });
  return {
    ...presentSaved({ ...prompt, createdAt }),
    created,
    enriched,
    redacted: sanitizer.redactions > 0,
    notes: [...notes, ...sanitizer.notes],
  };
}

/** The project's, else the user's, else the organisation's, else the built-in one. */
export async function findPrompt(context: TableReader, { name, domain }: Address): Promise<Prompt> {
  const library = new TextLibrary(context, PROMPTS);
  const builtIn = domain ? undefined : BUILT_IN_PROMPTS.find((prompt) => prompt.name === name);
  if (builtIn && (await library.matching({ name })).length === 0) return { ...builtIn, tags: [], builtIn: true };
  return presentSaved(
    await library.require(
      { name, domain },
      BUILT_IN_PROMPTS.map((prompt) => prompt.name),
    ),
  );
}

export async function runPrompt(context: TableReader, address: Address, given: Values = {}): Promise<FilledPrompt> {
  const { name, description, domain, content, variables } = await findPrompt(context, address);
  const { values, notes } = valuesFor(variables, given);
  return { name, description, domain, content: fillPrompt(content, values), notes };
}

export async function deletePrompt(context: TableWriter, { name, domain }: Address): Promise<DeletedText> {
  const isBuiltIn =
    BUILT_IN_PROMPTS.some((prompt) => prompt.name === name) && !domain && (await findPrompt(context, { name })).builtIn;
  if (isBuiltIn) throw new FoveaError('refused', `${name} is built in. Save a prompt of that name to take its place.`);
  return deleteSaved(context, PROMPTS, { name, domain });
}

/** One of each name, as a look-up finds it. */
export async function promptMenu(context: TableReader): Promise<BuiltInPrompt[]> {
  const saved = (await new TextLibrary(context, PROMPTS).matching({})).map(({ record }) => record);
  const byName = new Map<string, BuiltInPrompt>();
  for (const prompt of [...saved, ...BUILT_IN_PROMPTS]) if (!byName.has(prompt.name)) byName.set(prompt.name, prompt);
  return [...byName.values()];
}
