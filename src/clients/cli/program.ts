import { Command, CommanderError } from 'commander';
import { FoveaError, systemCodeOf } from '../../common/errors.js';
import { VERSION } from '../../common/package.js';
import { oneLine } from '../../common/text.js';
import { errorReply } from '../../protocol/reply.js';
import { addCodeCommands } from './commands/code.js';
import { addExchangeCommands } from './commands/exchange.js';
import { addGraphCommands } from './commands/graph.js';
import { addHookCommand } from './commands/hook.js';
import { addHttpCommands } from './commands/http.js';
import { addIngestCommand } from './commands/ingest.js';
import { addMemoryCommands } from './commands/memory.js';
import { addProcessCommands } from './commands/processes.js';
import { addServeCommands } from './commands/serve.js';
import { addSetupCommands } from './commands/setup.js';
import { addSqlCommand } from './commands/sql.js';
import { addTeamCommands } from './commands/team.js';
import { arrangeHelp, styleHelp } from './help.js';
import { formatOf, printReply } from './run-tool.js';

/** Commander may stop before it has read `--json`. */
function printUsageError(text: string, write: (text: string) => void): void {
  if (!process.argv.includes('--json')) write(text);
  else
    printReply(errorReply(new FoveaError('invalid_argument', oneLine(text.replace(/^error: /, ''))), 'json'), 'json');
}

const program = new Command('fovea')
  .description('A semantic index of code and memories for coding agents.')
  .version(VERSION, '-v, --version', 'print the version')
  .option('--root <dir>', 'the project folder (default: the git worktree around this one)')
  .option('--json', 'print the result as JSON')
  .configureOutput({ outputError: printUsageError })
  .exitOverride();
styleHelp(program);

addServeCommands(program);
addHttpCommands(program);
addCodeCommands(program);
addGraphCommands(program);
addSqlCommand(program);
addMemoryCommands(program);
addExchangeCommands(program);
addIngestCommand(program);
addHookCommand(program);
addProcessCommands(program);
addSetupCommands(program);
addTeamCommands(program);
arrangeHelp(program);

// A reader that has seen enough, such as `head`, is not a failure.
process.stdout.on('error', (error) => {
  if (systemCodeOf(error) === 'EPIPE') process.exit();
  process.stderr.write(`fovea: Cannot write the output: ${error.message}\n`);
  process.exit(1);
});
process.stderr.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else printReply(errorReply(error, formatOf(program)), formatOf(program));
}
