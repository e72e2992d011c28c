import type { Argument, Command } from 'commander';
import { packagePath } from '../../common/package.js';
import { coloursOf } from './terminal.js';

/** The help's sections, and in each the commands in order, with their examples. */
const SECTIONS: Record<string, Record<string, string[]>> = {
  'Getting started:': {
    setup: ['setup', 'setup claude-code --hooks', 'setup --scope project --dry-run', 'setup --remove'],
    doctor: ['doctor', 'doctor --json'],
    status: ['status'],
    ui: ['ui'],
  },
  'Code:': {
    search: [
      'search where are failed requests retried',
      `search '"connection refused"'`,
      'search parse config --language go -n 3',
    ],
    drill: ['drill Ledger.append', 'drill src/ledger.ts:42', 'drill src/ledger.ts --zoom-level wide'],
    trace: ['trace Ledger.append', 'trace main --to Ledger.append', 'trace --since HEAD'],
    map: ['map', 'map src/billing --query "add a discount"'],
    graph: ['graph --format dot | dot -Tsvg > graph.svg'],
    sql: [`sql "select from_name, path, line from edges where to_name = 'Cart.total'"`],
    index: ['index', 'index ../other --wait vectors'],
    why: ['why dist/bundle.js'],
  },
  'Memories:': {
    remember: [
      'remember "We chose Postgres for its row locks." --tags db',
      'remember "Never retry a charge." --anchor chargeCard',
    ],
    recall: ['recall why did we choose Postgres', 'recall --filter "ns:decisions since:2w"'],
    forget: ['forget 3f9a1c07b2d4'],
    ingest: ['ingest', 'ingest chat.jsonl --format messages'],
    consolidate: ['consolidate --dry-run'],
    import: ['import notes.csv --dry-run', 'import export.json --domain user'],
    export: ['export memories.json', 'export - --format csv --filter ns:decisions'],
  },
  'For agents and scripts:': {
    mcp: ['mcp', 'mcp --toolset all'],
    serve: ['serve', 'serve ~/src/api ~/src/web --host 0.0.0.0 --allow-host fovea.example.com'],
    call: [`call find_code_pointers '{"query": "retry with backoff", "limit": 3}'`],
    hook: ['hook session-start < event.json'],
  },
  'Upkeep:': {
    projects: ['projects', 'projects prune --dry-run'],
    daemon: ['daemon logs -n 50', 'daemon stop'],
    embedding: ['embedding stop'],
  },
  'Teams:': {
    migrate: ['migrate postgres://fovea_admin@db.example.com/fovea'],
    'copy-to': ['copy-to postgres://me@db.example.com/fovea'],
    worker: ['worker', 'worker --once'],
  },
};

const FIRST_STEPS = [
  'setup',
  'search where are failed requests retried',
  'remember "We chose Postgres for its row locks."',
];

/** Call before commands are added, since they inherit it. */
export function styleHelp(program: Command): void {
  const { bold, cyan } = coloursOf(process.stdout);
  program
    .configureHelp({
      showGlobalOptions: true,
      styleTitle: bold,
      styleOptionTerm: cyan,
      styleSubcommandTerm: cyan,
      subcommandTerm: (command) => [command.name(), ...command.registeredArguments.map(argumentTerm)].join(' '),
    })
    .showSuggestionAfterError();
}

function argumentTerm(argument: Argument): string {
  return argument.required ? `<${argument.name()}>` : `[${argument.name()}]`;
}

/** Call once every command is added: sorts them into sections and gives each its examples. */
export function arrangeHelp(program: Command): void {
  const { bold } = coloursOf(process.stdout);
  const examplesText = (examples: string[]): string =>
    `\n${bold('Examples:')}\n${examples.map((example) => `  fovea ${example}`).join('\n')}`;
  const entries = Object.entries(SECTIONS).flatMap(([section, commands]) =>
    Object.entries(commands).map(([name, examples]) => ({ section, name, examples })),
  );
  const placeOf = (command: Command): number => entries.findIndex(({ name }) => name === command.name());
  for (const command of program.commands) {
    const entry = entries[placeOf(command)];
    if (entry) command.helpGroup(entry.section).addHelpText('after', examplesText(entry.examples));
    command.showHelpAfterError(`Run "fovea ${command.name()} --help" for its options.`);
  }
  (program.commands as Command[]).sort((a, b) => placeOf(a) - placeOf(b));
  program
    .commandsGroup('Getting started:')
    .helpCommand('help [command]', "show a command's options and examples")
    .showHelpAfterError('Run "fovea --help" for the commands.')
    .addHelpText('after', `${examplesText(FIRST_STEPS)}\n\nThe manual is in ${packagePath('docs')}.`);
}
