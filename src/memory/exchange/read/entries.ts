import { FoveaError } from '../../../common/errors.js';
import type { Format } from '../formats.js';
import type { FileEntry } from './entry.js';
import { hasHeader } from './header.js';
import { readJson } from './json.js';
import type { MarkdownOptions } from './markdown.js';
import { readTable } from './table.js';

const BLOCK_LENGTH = 64_000;
/** The last block is at least this long, so that it holds whatever closes the file. */
const TAIL_LENGTH = 1000;
/** Around text that was copied out of Markdown. */
const OPENING_FENCE = /^(\s*)```\w* *(?=[\r\n])/;
const DATA_FENCE = /^(\s*)```(?:json\w*|ndjson|markdown|md) *(?=[\r\n])/;
const MAX_MARKDOWN_LENGTH = 16_000_000;
const CLOSING_FENCE = /^```\s*$(?![\s\S])/m;
const DOS_END_MARK = /\cZ$/;

/** Streams the rows of a file's text. Without a format, its first lines decide. */
export async function* readEntries(
  text: AsyncIterable<string> | Iterable<string>,
  format?: Format | 'markdown',
  markdown: MarkdownOptions = {},
): AsyncGenerator<FileEntry> {
  const rest = blocksOf(text, format === 'markdown' ? DATA_FENCE : OPENING_FENCE);
  try {
    const head = (await rest.next()).value ?? '';
    const chosen = format === undefined || (format === 'markdown' && isData(head)) ? guessFormat(head) : format;
    if (chosen === 'parquet') throw new FoveaError('invalid_argument', 'Fovea writes Parquet but does not read it.');
    if (chosen === 'markdown') yield* (await import('./markdown.js')).readMarkdown(await wholeOf(head, rest), markdown);
    else if (chosen === 'yaml') yield* (await import('./yaml.js')).readYaml(head, rest);
    else yield* chosen === 'csv' || chosen === 'tsv' ? readTable(head, rest) : readJson(head, rest);
  } finally {
    await rest.return(undefined);
  }
}

/** The text without what is wrapped around it, in blocks that end with a line unless that line is very long. */
async function* blocksOf(
  text: AsyncIterable<string> | Iterable<string>,
  fence: RegExp,
): AsyncGenerator<string, undefined> {
  let held = '';
  let isFenced: boolean | undefined;
  const opened = (block: string): string => {
    if (isFenced !== undefined) return block;
    isFenced = fence.test(block);
    return block.replace(/^\ufeff+/, '').replace(fence, '$1');
  };
  for await (const chunk of text) {
    held += chunk;
    while (held.length > BLOCK_LENGTH + TAIL_LENGTH) {
      const splitsPair = /[\r\ud800-\udbff]/.test(held.charAt(BLOCK_LENGTH - 1));
      const end = held.slice(0, BLOCK_LENGTH).lastIndexOf('\n') + 1 || BLOCK_LENGTH - (splitsPair ? 1 : 0);
      yield opened(held.slice(0, end));
      held = held.slice(end);
    }
  }
  const last = opened(held).replace(DOS_END_MARK, '');
  yield isFenced ? last.replace(CLOSING_FENCE, '') : last;
}

async function wholeOf(head: string, rest: AsyncIterable<string>): Promise<string> {
  let text = head;
  for await (const block of rest) {
    text += block;
    if (text.length > MAX_MARKDOWN_LENGTH)
      throw new FoveaError('too_large', `A Markdown file may have ${MAX_MARKDOWN_LENGTH / 1e6} MB at most. Split it.`);
  }
  return text;
}

/** A Markdown file may be nothing but JSON, or a table with a title. */
function isData(head: string): boolean {
  const others = head.split(/[\r\n]+/).filter((line) => line.trim() && !line.includes('|'));
  return /^\s*(?:\[\s*)?\{\s*"/.test(head) || (others.length <= 2 && head.includes('|') && hasHeader(head));
}

function guessFormat(head: string): Format {
  if (/^\s*(?:[[{]|\/[/*]|GDPR Data Export|$)/.test(head)) return 'json';
  const start = head.replace(/^[ \t]*#.*/gm, '').trimStart();
  if (/^(?:---\s|%YAML|-\s|(?:id|content|memories):\s)/.test(start)) return 'yaml';
  // A line such as "Exported: today" may also be the title of a table.
  return /^\w+:\s/.test(start) && !hasHeader(head) ? 'yaml' : 'csv';
}
