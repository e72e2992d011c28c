#!/usr/bin/env node
// An agent waits for its hooks and for the MCP server, so those are dispatched before anything else is loaded.
const [command, ...args] = process.argv.slice(2);
if (command === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  await import('./hook.js').then(({ runHook }) => runHook(args)).catch((error) => console.error(String(error)));
} else if (command !== 'mcp' || !(await import('./mcp.js')).tryServing(args)) {
  await import('./program.js');
}
