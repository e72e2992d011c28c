import type { Command } from 'commander';

/** For the help, and for options that come before the command. A plain `fovea hook EVENT` never gets this far. */
export function addHookCommand(program: Command): void {
  program
    .command('hook [event]')
    .summary("serve one of an agent's hook events")
    .description(
      "Serve one of an agent's hook events, given as JSON on standard input: session-start, user-prompt-submit, post-tool-use, post-tool-use-failure, pre-compact, stop or session-end.",
    )
    .option('--template <name>', 'lay out the memories with a saved template')
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (event: string | undefined, { template }: { template?: string }) => {
      const { root } = program.opts<{ root?: string }>();
      const { runHook } = await import('../../hooks/hook.js');
      await runHook([event ?? '', ...(root ? ['--root', root] : []), ...(template ? ['--template', template] : [])]);
    });
}
