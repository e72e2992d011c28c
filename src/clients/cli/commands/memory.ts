import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { FoveaError } from '../../../common/errors.js';
import { runTool } from '../run-tool.js';

type Options = Record<string, string | boolean | undefined>;

/** Commands for one memory at a time. The tools check the values. */
export function addMemoryCommands(program: Command): void {
  program
    .command('remember')
    .description('save a memory')
    .argument('<text...>', 'what to remember, or - to read it from standard input')
    .option('--namespace <name>', 'decisions, patterns, learnings… (default: inferred from the wording)')
    .option('--tags <list>', 'separated by commas')
    .option('--source <text>', 'the file, ticket or URL that it comes from')
    .option('--domain <name>', 'project (default), user or org')
    .option('--type <name>', 'semantic (default), episodic, procedural or working')
    .option('--importance <level>', 'critical, high, medium (default), low or trivial')
    .option('--ttl <duration>', 'expire after 30s, 60m, 24h, 7d…')
    .option(
      '--anchor <symbol-or-path>',
      'code that it is about; repeat for several',
      (next: string, all: string[] = []) => [...all, next],
    )
    .option('--supersedes <id>', 'the memory that this one replaces')
    .option('--occurred-at <date>', 'when it happened, if not now')
    .action(async (words: string[], { type, anchor, ...options }: Options, command: Command) => {
      const content = words.join(' ') === '-' ? (await readAll(process.stdin)).trimEnd() : words.join(' ');
      await runTool(command, 'memory_capture', { content, memoryType: type, anchors: anchor, ...options });
    });

  program
    .command('recall')
    .description('search memories by meaning, or list them newest first')
    .argument('[query...]')
    .option('--filter <filter>', 'like "ns:decisions tag:billing since:2w"')
    .option('-n, --limit <count>', 'how many (default: 10, or 50 in a listing)')
    .option('--offset <count>', 'in a listing, how many to skip')
    .option('--threshold <score>', 'the lowest relevance to show, from 0 to 1')
    .option('--zoom-level <level>', 'ultra-wide, wide, normal, close or macro')
    .option('--origins <list>', 'only these, separated by commas: memory, conversation, commit, document')
    .option('--all-projects', "search every project's memories")
    .option('--explain', 'show the terms of each score')
    .option('--full', 'print whole texts')
    .action((words: string[], { full, ...options }: Options, command: Command) => {
      const isListing = words.length === 0 || words.join(' ') === '*';
      const misplaced = isListing ? ['threshold', 'zoomLevel', 'origins', 'allProjects', 'explain'] : ['offset'];
      const flag = command.options.find(
        (option) => misplaced.includes(option.attributeName()) && option.attributeName() in options,
      );
      if (flag)
        throw new FoveaError('invalid_argument', `${flag.long} works only ${isListing ? 'with' : 'without'} a query.`);
      return isListing
        ? runTool(command, 'memory_recall', { ...options, detail: full ? 'everything' : 'medium' })
        : runTool(command, 'find_memory', { ...options, query: words.join(' '), summarize: !full });
    });

  program
    .command('forget')
    .description('delete a memory')
    .argument('<id>')
    .option('--hard', 'erase its text and history for good, instead of hiding it')
    .action((memoryId: string, options: Options, command: Command) =>
      runTool(command, 'memory_delete', { memoryId, ...options }),
    );

  program
    .command('consolidate')
    .description('group memories on one topic, and summarise each group if an LLM is configured')
    .option('--dry-run', 'only show the groups')
    .option('--namespaces <list>', 'separated by commas (default: all)')
    .option('--days <count>', 'how far back to look (default: 30)')
    .option('--similarity <cosine>', 'how close a group must be, from 0 to 1 (default: 0.7)')
    .option('--min-memories <count>', 'the smallest group (default: 3)')
    .action((options: Options, command: Command) => runTool(command, 'memory_consolidate', options));
}
