import { join } from 'node:path';
import glob from 'fast-glob';
import { FoveaError } from '../../../common/errors.js';
import { counted } from '../../../common/text.js';
import type { ImportResult } from '../../../memory/exchange/import.js';

const MAX_FILES = 2000;

/** Imports each Markdown file in a folder and below it. One that cannot be read costs only itself. */
export async function importFolder(
  folder: string,
  importFile: (path: string, name: string) => Promise<ImportResult>,
): Promise<ImportResult> {
  const options = { cwd: folder, ignore: ['**/node_modules'], caseSensitiveMatch: false, followSymbolicLinks: false };
  // Without `onlyFiles`, which would pass over a link to a file.
  const found = await glob('**/*.{md,markdown,mdc}', { ...options, onlyFiles: false, markDirectories: true });
  const names = found.filter((name) => !name.endsWith('/')).sort();
  if (names.length === 0)
    throw new FoveaError('not_found', `${folder} has no Markdown files. To import another kind of file, name it.`);
  if (names.length > MAX_FILES) {
    const count = counted(names.length, 'Markdown file');
    throw new FoveaError(
      'too_large',
      `${folder} has ${count}, and the limit is ${MAX_FILES}. Name a folder inside it.`,
    );
  }
  const total: ImportResult = { imported: 0, duplicates: 0, rejected: [], redacted: 0, notes: [] };
  for (const file of names) {
    try {
      const { imported, duplicates, redacted, rejected, notes } = await importFile(join(folder, file), file);
      total.imported += imported;
      total.duplicates += duplicates;
      total.redacted += redacted;
      total.rejected.push(...rejected.map((rejection) => ({ file, ...rejection })));
      total.notes.push(...notes.map((note) => `${file}: ${note}`));
    } catch (error) {
      if (!(error instanceof FoveaError) || !['refused', 'too_large', 'not_found'].includes(error.code)) throw error;
      total.rejected.push({ file, line: 1, reason: error.message });
    }
  }
  return total;
}
