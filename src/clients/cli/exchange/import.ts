import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { statsOf } from '../../../common/checkout.js';
import { counted } from '../../../common/text.js';
import { chooseImportFormat } from '../../../memory/exchange/formats.js';
import { type ImportResult, importEntries, NO_MEMORIES, type StoreBatch } from '../../../memory/exchange/import.js';
import { readEntries } from '../../../memory/exchange/read/entries.js';
import { checkText, chooseEncoding, decode } from '../../../memory/exchange/read/text.js';
import { DOMAINS, NAMESPACES } from '../../../model/memory.js';
import type { ProgressBar } from '../progress-bar.js';
import { formatOf, printReply } from '../run-tool.js';
import { importFolder } from './folder.js';
import { type Input, openInput } from './input.js';
import { optionalChoice, withDaemon } from './transfer.js';

const MAX_PRINTED_REJECTIONS = 50;
/** Smaller files are done before a bar could be read. */
const MIN_PROGRESS_BYTES = 200_000;

export interface ImportOptions {
  format?: string;
  encoding?: string;
  namespace?: string;
  domain?: string;
  skipDuplicates: string | boolean;
  dateOrder?: string;
  dryRun?: boolean;
}

export async function runImport(file: string, options: ImportOptions, command: Command): Promise<void> {
  const format = chooseImportFormat(file, options.format);
  const encoding = chooseEncoding(options.encoding);
  const rowOptions = {
    namespace: optionalChoice('--namespace', options.namespace, NAMESPACES),
    domain: optionalChoice('--domain', options.domain, DOMAINS),
    dateOrder: optionalChoice('--date-order', options.dateOrder, ['dmy', 'mdy']),
  };
  const skipDuplicates =
    optionalChoice('--skip-duplicates', String(options.skipDuplicates), ['true', 'false']) === 'true';
  const { dryRun = false } = options;
  const run = randomUUID();

  const isFolder = file !== '-' && statsOf(file)?.isDirectory();
  // Before the daemon is started, so that a wrong name fails at once.
  const opened = isFolder ? undefined : await openInput(file);
  const result = await withDaemon(command, (ask, bar) => {
    const store: StoreBatch = (rows) => ask('import_batch', { run, rows, skipDuplicates, dryRun });
    const importFile = async (path: string, name: string): Promise<ImportResult> => {
      const input = opened ?? (await openInput(path));
      try {
        await checkText(path === '-' ? 'the input' : path, input.bytes, encoding);
        const text = decode(() => withProgress(input, bar), encoding);
        const defaults = path === '-' ? {} : { source: name, createdAt: statsOf(path)?.mtime.toISOString() };
        const entries = readEntries(text, isFolder ? 'markdown' : format, { defaults, isInFolder: isFolder });
        const { notes, ...counts } = await importEntries(entries, store, rowOptions);
        return { ...counts, notes: notes.filter((note) => !isFolder || note !== NO_MEMORIES) };
      } finally {
        await input.close();
      }
    };
    return isFolder ? importFolder(file, importFile) : importFile(file, basename(file));
  });

  if (formatOf(command) === 'json') printReply({ text: JSON.stringify({ ...result, dryRun }), notes: [] }, 'json');
  else printReply({ text: describe(result, dryRun), notes: result.notes }, 'text');
  if (result.rejected.length > 0) process.exitCode = 1;
}

async function* withProgress({ bytes, size }: Input, bar: ProgressBar): AsyncGenerator<Buffer> {
  let read = 0;
  for await (const chunk of bytes()) {
    read += chunk.length;
    if (size >= MIN_PROGRESS_BYTES)
      bar.update({ phase: 'Importing (kB)', done: Math.ceil(read / 1000), total: Math.ceil(size / 1000) });
    yield chunk;
  }
}

function describe({ imported, duplicates, rejected }: ImportResult, dryRun: boolean): string {
  const summary = [
    `${dryRun ? 'Would import' : 'Imported'} ${counted(imported, 'memory', 'memories')}`,
    duplicates > 0 && `${counted(duplicates, 'duplicate')} skipped`,
    rejected.length > 0 && `${counted(rejected.length, 'row')} rejected`,
  ];
  const unprinted = rejected.length - MAX_PRINTED_REJECTIONS;
  return [
    `${summary.filter(Boolean).join(', ')}.`,
    ...rejected
      .slice(0, MAX_PRINTED_REJECTIONS)
      .map(({ file, line, reason }) => `  ${file ? `${file}, ` : ''}line ${line}: ${reason}`),
    ...(unprinted > 0 ? [`  and ${unprinted} more, which --json lists`] : []),
  ].join('\n');
}
