import { type Command, Option } from 'commander';
import { FoveaError } from '../../../common/errors.js';
import type { GraphRowsPage } from '../../../tools/internal/graph-rows.js';
import { withDaemon } from '../exchange/transfer.js';
import { askTool, formatOf, printReply } from '../run-tool.js';

const FORMATS = ['table', 'csv', 'json'] as const;
type Format = (typeof FORMATS)[number];

export function addSqlCommand(program: Command): void {
  program
    .command('sql')
    .description('run a read-only query on the definitions and edges tables')
    .argument('<query>', 'one Postgres statement')
    .addOption(new Option('--format <name>', 'how to write the rows (default: table)').choices(FORMATS))
    .action((query: string, { format }: { format?: Format }, command: Command) => runSql(query, format, command));
}

async function runSql(query: string, chosen: Format | undefined, command: Command): Promise<void> {
  const isJson = formatOf(command) === 'json';
  const format = chosen ?? (isJson ? 'json' : 'table');
  if (isJson && format !== 'json')
    throw new FoveaError('invalid_argument', `--json and --format ${format} ask for different things. Give one.`);
  const [{ queryCopy }, { asTable, asCsv, asJson }] = await Promise.all([
    import('../sql/copy.js'),
    import('../sql/formats.js'),
    askTool(command, 'open_project', { wait: true }),
  ]);
  const [notes, revisions] = [new Set<string>(), new Set<string>()];
  await withDaemon(command, async (ask) => {
    async function* pages(): AsyncGenerator<GraphRowsPage> {
      for (let after: string | null = ''; after !== null; ) {
        const page: GraphRowsPage = await ask('graph_rows', { after });
        for (const note of page.notes) notes.add(note);
        revisions.add(page.revision);
        after = page.last;
        yield page;
      }
    }
    const { fields, rows } = await queryCopy(pages(), query);
    if (revisions.size > 1)
      notes.add('Files changed meanwhile, so this mixes rows from before and after. Run it again.');
    const names = fields.map(({ name }) => name);
    printReply({ text: { table: asTable, csv: asCsv, json: asJson }[format](names, rows), notes: [...notes] }, 'text');
  });
}
