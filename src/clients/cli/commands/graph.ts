import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { GRAPH_FORMATS, type GraphFormat, graphWriter } from '../../../code/graph/formats.js';
import type { EdgeCursor } from '../../../code/graph/listing.js';
import { FoveaError } from '../../../common/errors.js';
import type { Ref } from '../../../model/code.js';
import type { GraphPage } from '../../../tools/internal/graph-page.js';
import { withDaemon } from '../exchange/transfer.js';
import { fromRoot } from '../place.js';
import { askTool, formatOf, printReply, rootOf, runOnFullIndex } from '../run-tool.js';

type Options = Record<string, string | boolean | undefined>;

/** Commands that read the code graph. The tools check the values. */
export function addGraphCommands(program: Command): void {
  program
    .command('trace')
    .description('show who calls a symbol, what it calls, or what a change affects')
    .argument('[symbol]', 'a name, Class.method, path:line, path or ID')
    .option(
      '-d, --direction <name>',
      'callers (default), callees, references, impact, path, importers, imports or implementations',
    )
    .option('--to <symbol>', 'show a path of calls that leads here')
    .option('--since <ref>', 'show the impact of the changes since a git ref; HEAD means uncommitted ones')
    .option('--depth <count>', 'how far to follow (default: 1, or 5 for impact and path)')
    .option('--min-confidence <level>', 'exact, likely (default) or guess')
    .option('--no-tests', 'leave out tests')
    .option('-n, --limit <count>', 'how many edges (default: 50)')
    .option('--offset <count>', 'how many to skip')
    .action((symbol: string | undefined, { tests, to, ...options }: Options, command: Command) =>
      runOnFullIndex(command, 'trace_code', {
        ...options,
        symbol: fromRoot(symbol, rootOf(command)),
        to: fromRoot(to as string | undefined, rootOf(command)),
        includeTests: tests,
      }),
    );

  program
    .command('map')
    .description('show the most central files and signatures')
    .argument('[path]', 'a folder or file to keep to')
    .addOption(new Option('--path <path>').hideHelp())
    .option('-q, --query <task>', 'lean the map toward a task')
    .option('--max-tokens <count>', 'its size (default: 1500)')
    .addOption(new Option('--view <name>', 'a list in place of the map').choices(['entries', 'env', 'unused']))
    .option('-n, --limit <count>', 'most items of a view (default: 200)')
    .option('--offset <count>', 'items of a view to skip')
    .action((path: string | undefined, options: Options, command: Command) =>
      runOnFullIndex(command, 'code_map', { path: fromRoot(path, rootOf(command), true), ...options }),
    );

  program
    .command('graph')
    .description('print every edge of the code graph')
    .addOption(new Option('--format <name>', 'how to write it').choices(GRAPH_FORMATS).default('json'))
    .action(({ format }: { format: GraphFormat }, command: Command) => printGraph(format, command));
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

async function printGraph(format: GraphFormat, command: Command): Promise<void> {
  if (format !== 'json' && formatOf(command) === 'json')
    throw new FoveaError('invalid_argument', `--json and --format ${format} ask for different things. Give one.`);
  await askTool(command, 'open_project', { wait: true });
  const writer = graphWriter(format);
  const notes = new Set<string>();
  const revisions = new Set<number>();
  await withDaemon(command, async (ask) => {
    let text = writer.opening;
    for (let cursor: EdgeCursor | null = { path: '', skip: 0 }; cursor; text = '') {
      const page: GraphPage = await ask('graph_page', cursor);
      for (const [kind, from, to, line, name, confidence, access] of page.edges) {
        const ends = { from: page.refs[from] as Ref, to: page.refs[to] as Ref };
        text += writer.write({ kind, ...ends, line, name, confidence, access: access ?? undefined, depth: 1 });
      }
      await print(text);
      for (const note of page.notes) notes.add(note);
      revisions.add(page.revision);
      cursor = page.next;
    }
  });
  await print(writer.closing);
  if (revisions.size > 1)
    notes.add('Files changed meanwhile, so this mixes edges from before and after. Run it again.');
  printReply({ text: '', notes: [...notes] }, 'text');
}
