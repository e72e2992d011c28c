import { extname } from 'node:path';
import { FoveaError } from '../../common/errors.js';
import { clip } from '../../common/text.js';

export type Format = 'json' | 'ndjson' | 'yaml' | 'csv' | 'tsv' | 'parquet';

const FORMATS = new Map<string, Format>([
  ['json', 'json'],
  ['ndjson', 'ndjson'],
  ['jsonl', 'ndjson'],
  ['yaml', 'yaml'],
  ['yml', 'yaml'],
  ['csv', 'csv'],
  ['tsv', 'tsv'],
  ['parquet', 'parquet'],
  ['pq', 'parquet'],
]);

export const FORMAT_NAMES = 'json, ndjson, yaml, csv, tsv or parquet';

export const IMPORT_FORMAT_NAMES = 'json, ndjson, yaml, csv, tsv or markdown';

/** Markdown is read but never written. */
export function chooseImportFormat(path: string, name: string | undefined): Format | 'markdown' | undefined {
  const isMarkdown = /^\.?(?:md|mdc|markdown)$/i.test(name ?? extname(path));
  return isMarkdown ? 'markdown' : chooseFormat(path, name, IMPORT_FORMAT_NAMES);
}

/** The format asked for by name, else the one that the file's extension stands for, if any. */
export function chooseFormat(path: string, name: string | undefined, choices = FORMAT_NAMES): Format | undefined {
  if (name === undefined) return FORMATS.get(extname(path).slice(1).toLowerCase());
  const format = FORMATS.get(name.toLowerCase().replace(/^\./, ''));
  if (!format) throw new FoveaError('invalid_argument', `--format must be ${choices}, not "${clip(name, 40)}".`);
  return format;
}
