// A Markdown file of memories: one with front matter, as Claude Code writes them, or notes under headings.

import { parseDocument } from 'yaml';
import { outlineText } from '../../../indexer/read/text-outline.js';
import { fieldNamed } from '../fields.js';
import { type FileEntry, type FileRow, isObject } from './entry.js';

const FRONT_MATTER = /^\s*---[ \t]*\n((?=[\w#]).*?\n)?---[ \t]*(?:\n|$)/s;
/** Others, such as a decision record's `status`, mean something else there. */
const KEPT_FIELDS = ['namespace', 'domain', 'tags', 'importance', 'source', 'author', 'createdAt', 'updatedAt'];
const CLAUDE_TYPES: Record<string, object> = {
  feedback: { namespace: 'patterns' },
  // It is about the person, so teammates must not get it.
  user: { domain: 'user' },
  project: {},
  reference: { namespace: 'context' },
};
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const BULLET = /^ ?[-*+•][ \t]+/;
const NOISE = /^\s*(?:([-*_=])(?: *\1){2,}|@\S+)\s*$/;
const POINTER = /^\[[^\]]+\]\((?!\w+:\/\/)[^)]+\.md\)/i;
const SAYS_NOTHING = /^(?:[\w.-]+ ){0,2}(?:memory|memories|notes|index)$|\.md$/i;
/** Longer text is divided at its paragraphs. */
const TARGET_LENGTH = 2000;

export interface MarkdownOptions {
  /** Fields for each memory, such as the file's name and time. */
  defaults?: object;
  /** Whether the files that it points to are being imported too. */
  isInFolder?: boolean;
}

interface Block {
  line: number;
  text: string;
  isItem: boolean;
}

/** Agents often leave a colon in a value unquoted, which YAML forbids. */
function fieldsIn(frontMatter: string): Record<string, unknown> {
  const document = parseDocument(frontMatter, { schema: 'failsafe' });
  const pairs = [...frontMatter.matchAll(/^\s*([\w-]+):\s+(\S.*)/gm)].map(([, key, value]) => [
    key,
    value?.replace(/^(["'])(.*)\1$/, '$2'),
  ]);
  const isPlain = document.errors.length === 0 && !/^[^"'\n]*:\s.* #|\*\w/m.test(frontMatter);
  const fields: unknown = isPlain ? document.toJS() : Object.fromEntries(pairs);
  return isObject(fields) ? { ...(isObject(fields.metadata) && fields.metadata), ...fields } : {};
}

function memoryFields({ type, ...fields }: Record<string, unknown>): object {
  const kept = Object.entries(fields).filter(([name]) => KEPT_FIELDS.includes(fieldNamed(name)?.field ?? ''));
  const typed = Object.hasOwn(CLAUDE_TYPES, String(type)) ? CLAUDE_TYPES[String(type)] : type && { type };
  return { ...(typed as object), ...Object.fromEntries(kept) };
}

/** Paragraphs and bullet points, each with its code and what is indented under it. */
function blocksIn(lines: readonly string[], firstLine: number): Block[] {
  const blocks: Block[] = [];
  let [fence, gap, leadsIn] = ['', '', false];
  for (const [at, text] of lines.entries()) {
    const last = blocks.at(-1);
    const marker = FENCE.exec(text)?.[1];
    const isCode = Boolean(fence || marker);
    if (marker && !fence) fence = marker;
    else if (marker?.startsWith(fence) && text.trim() === marker) fence = '';
    if (!isCode && (!text.trim() || NOISE.test(text))) {
      gap = '\n';
      continue;
    }
    const isItem = BULLET.test(text);
    // A list that a line leads into, or a list of steps, means little in pieces.
    const isLedInto = leadsIn && (isItem || /^\d+[.)] /.test(text));
    const goesOn = isCode || isLedInto || (!isItem && (!gap || /^\s/.test(text)));
    if (last && goesOn) last.text += `${gap}\n${text}`;
    else blocks.push({ line: firstLine + at, text: text.replace(BULLET, ''), isItem });
    leadsIn = (leadsIn && goesOn) || (!blocks.at(-1)?.isItem && /:(?:\*\*)?$/.test(text));
    gap = '';
  }
  return blocks;
}

/** Each bullet point stands alone, and the paragraphs between them stay together. */
function notesIn(blocks: readonly Block[]): Block[] {
  const notes: Block[] = [];
  for (const block of blocks) {
    const last = notes.at(-1);
    const isRun = last && !last.isItem && !block.isItem && last.text.length + block.text.length <= TARGET_LENGTH;
    if (isRun) last.text += `\n\n${block.text}`;
    else notes.push({ ...block });
  }
  return notes;
}

/** A note is read without the file around it, so it begins with its headings. */
function* notesUnderHeadings(lines: readonly string[]): Generator<Block & { content: string }> {
  const sections = outlineText('', 'markdown', lines);
  const hasTitle = sections.length > 2 && sections.filter(({ parent }) => parent === 0).length === 1;
  for (const [at, { startLine, qualifiedName }] of sections.entries()) {
    const headings = qualifiedName.split(' > ').slice(hasTitle ? 1 : 0);
    const heading = headings.filter((each) => !SAYS_NOTHING.test(each)).join(' > ');
    const from = at === 0 ? 0 : startLine;
    const body = lines.slice(from, (sections[at + 1]?.startLine ?? lines.length + 1) - 1);
    for (const note of notesIn(blocksIn(body, from + 1)))
      yield { ...note, content: heading ? `${heading.replace(/:$/, '')}: ${note.text}` : note.text };
  }
}

export function* readMarkdown(whole: string, { defaults = {}, isInFolder }: MarkdownOptions): Generator<FileEntry> {
  const text = whole
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n');
  const [head = '', frontMatter = ''] = FRONT_MATTER.exec(text) ?? [];
  const fields = fieldsIn(frontMatter);
  const blanked = (hidden: string): string => hidden.replace(/[^\n]/g, '');
  const isHead = Object.keys(fields).length > 0;
  const body = (isHead ? blanked(head) + text.slice(head.length) : text).replace(/^<!--[^<]*?-->/gm, blanked);
  const own = memoryFields(fields);
  const given = new Set(Object.keys(own).map((name) => fieldNamed(name)?.field));
  const others = Object.entries(defaults).filter(([name]) => !given.has(fieldNamed(name)?.field));
  const row = (line: number, content: string): FileRow => ({
    line,
    value: { ...Object.fromEntries(others), ...own, content: content.trim() },
  });

  if (fields.name !== undefined || fields.type !== undefined) {
    const summary = typeof fields.description === 'string' ? fields.description.trim() : '';
    return yield row(1, body.includes(summary) ? body : `${summary}\n\n${body.trim()}`);
  }
  let pointers = 0;
  for (const { line, text, content, isItem } of notesUnderHeadings(body.split('\n'))) {
    if (isItem && POINTER.test(text)) pointers++;
    else yield row(line, content);
  }
  if (pointers > 0 && !isInFolder)
    yield { note: 'Left out lines that only point to other files. Importing their folder reads those.' };
}
