import type { Command } from 'commander';
import { FORMAT_NAMES, IMPORT_FORMAT_NAMES } from '../../../memory/exchange/formats.js';
import type { ExportOptions } from '../exchange/export.js';
import type { ImportOptions } from '../exchange/import.js';

/** The readers and writers are loaded on use, so that other commands start without them. */
export function addExchangeCommands(program: Command): void {
  program
    .command('import')
    .description("load memories from Markdown, JSON, YAML or CSV, other tools' exports included")
    .usage('[options] <file>')
    .argument('[file]', 'the file, a folder of Markdown files, or - for standard input')
    .option('--format <format>', `${IMPORT_FORMAT_NAMES} (default: by extension, else by content)`)
    .option('--encoding <name>', 'of a file with no byte order mark, such as windows-1252 (default: utf-8)')
    .option('--namespace <namespace>', 'for rows that name none')
    .option('--domain <domain>', 'for rows that name none: project, user or org')
    .option('--skip-duplicates [true|false]', 'leave out what is already stored', 'true')
    .option('--no-skip-duplicates', 'the same as --skip-duplicates=false')
    .option('--date-order <dmy|mdy>', 'how to read 03/04/2025 when no other date in the file settles it')
    .option('--dry-run', 'report what would happen, and store nothing')
    .action(async (file: string | undefined, options: ImportOptions, command: Command) => {
      const { runImport } = await import('../exchange/import.js');
      if (file !== undefined) return runImport(file, options, command);
      // In `--skip-duplicates notes.csv`, the file is taken for the option's value.
      const taken = String(options.skipDuplicates);
      if (/^(?:true|false)$/i.test(taken)) command.error("error: missing required argument 'file'");
      return runImport(taken, { ...options, skipDuplicates: true }, command);
    });
  program
    .command('export')
    .description("save this project's memories, and your own, to a file")
    .argument('<file>', 'the file, or - for standard output')
    .option('--format <format>', `${FORMAT_NAMES} (default: by extension; json for -)`)
    .option('--filter <filter>', 'which memories, as in "ns:decisions since:30d" (default: all but deleted ones)')
    .option('--limit <count>', 'only the newest so many')
    .option('--domain <domain>', 'only project, user or org')
    .action(async (file: string, options: ExportOptions, command: Command) =>
      (await import('../exchange/export.js')).runExport(file, options, command),
    );
}
