import type { Format } from '../formats.js';
import { type Pages, writeJson, writeJsonLines, writeTable } from './text.js';
import { writeYaml } from './yaml.js';

/** Streams pages of memories as the pieces of one file. */
export async function* serialize(pages: Pages, format: Format): AsyncGenerator<string | Uint8Array> {
  if (format === 'parquet') yield* (await import('./parquet.js')).writeParquet(pages);
  else if (format === 'json') yield* writeJson(pages);
  else if (format === 'ndjson') yield* writeJsonLines(pages);
  else if (format === 'yaml') yield* writeYaml(pages);
  else yield* writeTable(pages, format === 'csv' ? ',' : '\t');
}
