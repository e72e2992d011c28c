import { readFile, realpath, stat } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { decodeText, violatedEncoding } from '../../common/decode.js';
import { FoveaError, messageOf } from '../../common/errors.js';
import { expandHome, isTooBroad, pathWithin } from '../../common/roots.js';
import { byteSize, clip } from '../../common/text.js';
import { skipByContent, skipByName } from '../../indexer/read/skip.js';
import { readProjectConfig } from '../../indexer/walk/project-config.js';
import { MAX_CONTENT_BYTES } from '../core/sanitizer.js';
import type { TextDraft } from './library.js';
import { scalar, variableDefinition } from './variable-definition.js';

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)?---[ \t]*(?:\n+|$)/s;

/** Other tools keep keys of their own in these files, which are left alone. */
const described = z.object({
  content: z.string().optional(),
  description: scalar.optional(),
  tags: z.preprocess((value) => (typeof value === 'string' ? value.split(',') : value), z.array(scalar)).optional(),
  variables: z
    .array(z.preprocess((value) => (typeof value === 'string' ? { name: value } : value), variableDefinition.strip()))
    .optional(),
});

/** A prompt from a file of the project: plain text, Markdown with front matter, or YAML or JSON with a `content`. */
export async function readPromptFile(root: string, path: string): Promise<Omit<TextDraft, 'name'>> {
  const text = await readInside(root, path);
  const isData = ['.json', '.yaml', '.yml'].includes(extname(path).toLowerCase());
  const [head = '', frontMatter = ''] = (!isData && FRONT_MATTER.exec(text)) || [];
  const fail = (problem: string): never => {
    throw new FoveaError('invalid_argument', `"filePath": ${path} ${problem}`);
  };
  let data: unknown;
  try {
    data = parse(isData ? text : frontMatter, (_key, value) => value ?? undefined, { logLevel: 'error' }) ?? {};
  } catch (error) {
    // The parser's message goes on to quote the line.
    fail(`cannot be read: ${messageOf(error).split(/:?\n/, 1)[0]}.`);
  }
  // Between two rules of a Markdown file there may be just prose.
  if (!isData && typeof data === 'string') return { content: text };
  const { data: fields, error } = described.safeParse(data);
  if (!fields)
    return fail(
      `is not a prompt: ${error.issues.slice(0, 1).map(({ path, message }) => [...path, ` ${message}`].join('.').trim())}.`,
    );
  const content = isData ? (fields.content ?? fail('has no "content".')) : text.slice(head.length);
  if (!content.trim()) fail('has no text.');
  return { content, description: fields.description, tags: fields.tags, variablesDef: fields.variables };
}

async function readInside(root: string, path: string): Promise<string> {
  const refuse = (reason: string, code: FoveaError['code'] = 'refused'): never => {
    throw new FoveaError(code, `"filePath": ${clip(path, 200)} ${reason}`);
  };
  if (isTooBroad(root)) refuse(`cannot be read from ${root}, which is not a project. Pass the text as "content".`);
  const outside = `is outside the project, ${root}. Pass the text as "content".`;
  const absolute = resolve(root, expandHome(path));
  // Whether a file exists out there is not told either.
  const real = await realpath(absolute).catch(() =>
    pathWithin(root, absolute) === undefined ? refuse(outside) : refuse(`does not exist in ${root}.`, 'not_found'),
  );
  const inner = pathWithin(root, real) ?? refuse(outside);
  const secret = 'may hold secrets, so it is not read.';
  if (skipByName(inner) === 'secret' || inner.toLowerCase().split('/').includes('.git')) refuse(secret);
  const stats = await stat(real);
  if (!stats.isFile()) refuse('is not a file.', 'invalid_argument');
  if (stats.size > MAX_CONTENT_BYTES) refuse(`is ${byteSize(stats.size)}, and the limit is 500 KB.`, 'too_large');
  const bytes = await readFile(real).catch((error) => refuse(`cannot be read: ${messageOf(error)}`));
  const { encoding } = readProjectConfig(root);
  const text = decodeText(bytes, encoding) ?? refuse('is not text.', 'invalid_argument');
  const invalidIn = violatedEncoding(bytes, text, encoding);
  if (invalidIn) refuse(`is not valid ${invalidIn}. Convert it, or set "encoding" in .fovea.toml.`, 'invalid_argument');
  return skipByContent(text, [], true) === 'secret' ? refuse(secret) : text;
}
