import { FoveaError } from '../../../common/errors.js';
import type { Format } from '../formats.js';
import { Cursor } from './cursor.js';
import { decode } from './decode.js';
import type { Entry } from './entry.js';
import { readJson } from './json.js';
import { findHeader, readTable } from './table.js';

/** Streams a file's rows. Without a format, its first lines decide. */
export async function* readEntries(
  bytes: AsyncIterable<Buffer> | Iterable<Buffer>,
  format?: Format,
): AsyncGenerator<Entry> {
  const text = decode(bytes);
  const cursor = new Cursor(text);
  try {
    const head = await cursor.peek(4000);
    const chosen = format ?? guessFormat(head.replace(/^```\w*\s/, ''));
    if (chosen === 'parquet') throw new FoveaError('invalid_argument', 'Fovea writes Parquet but does not read it.');
    if (chosen === 'yaml') yield* (await import('./yaml.js')).readYaml(cursor);
    else yield* chosen === 'csv' || chosen === 'tsv' ? readTable(cursor) : readJson(cursor);
  } catch (error) {
    if (!(error instanceof FoveaError) || error.code !== 'too_large') throw error;
    yield { line: cursor.line, reason: `${error.message} The file was not read any further.` };
  } finally {
    await text.return(undefined);
  }
}

function guessFormat(head: string): Format {
  if (/^\s*(?:[[{]|\/[/*]|GDPR Data Export|$)/.test(head)) return 'json';
  const start = head.replace(/^\s*#.*/gm, '').trimStart();
  if (/^(?:---\s|%YAML|-\s|(?:id|content|memories):\s)/.test(start)) return 'yaml';
  // A line such as "Exported: today" may also be the title of a table.
  return /^\w+:\s/.test(start) && (findHeader(head)?.knownNames ?? 0) < 2 ? 'yaml' : 'csv';
}
