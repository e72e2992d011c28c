// How the hosts' config files differ.
import type { HookEventName } from '../hooks/hook.js';

export interface ServerFormat {
  /** The table of servers. */
  key: string;
  isToml?: true;
  /** The value of `type` for a server that the host starts. */
  type?: string;
  /** Values that an entry gets unless it has its own. */
  defaults?: Record<string, unknown>;
  /** `command` is a list that holds the arguments too, and the variables are under `environment`. */
  isJoined?: true;
}

export const SERVER_FORMATS = {
  common: { key: 'mcpServers' },
  codex: {
    key: 'mcp_servers',
    isToml: true,
    defaults: {
      // Codex's own limit can be 10 s, which a busy machine may need for Node alone.
      startup_timeout_sec: 30,
      // Deferred tools are not even named to the model.
      omit_tools_from: ['deferred'],
    },
  },
  copilot: { key: 'mcpServers', type: 'local', defaults: { tools: ['*'] } },
  opencode: { key: 'mcp', type: 'local', isJoined: true },
  vscode: { key: 'servers', type: 'stdio' },
  zed: { key: 'context_servers' },
} satisfies Record<string, ServerFormat>;

export interface HookFormat {
  /** The host's name for each event that it has. */
  events: Partial<Record<HookEventName, string>>;
  /** Whether an event lists groups of hooks, rather than hooks. */
  isGrouped: boolean;
  /** The tools that read or edit files. */
  matcher?: string;
  /** Those that run commands, for a host that has an event for their failure. */
  shellMatcher?: string;
  /** Five seconds, in the host's unit. */
  timeout: number;
  /** What the file's `version` must be. */
  version?: number;
  /** On Windows the others go through PowerShell. */
  takesArgs?: true;
}

const CLAUDE_EVENTS = {
  'session-start': 'SessionStart',
  'user-prompt-submit': 'UserPromptSubmit',
  'post-tool-use': 'PostToolUse',
  'pre-compact': 'PreCompact',
  stop: 'Stop',
  'session-end': 'SessionEnd',
};

/** What version 0.1 wrote. It misses reads through the shell. */
export const FORMER_MATCHER = 'Read|Edit|MultiEdit|Write|NotebookEdit|apply_patch';
const CLAUDE_HOOKS = { events: CLAUDE_EVENTS, isGrouped: true, matcher: `${FORMER_MATCHER}|Bash`, timeout: 5 };

export const HOOK_FORMATS = {
  // The others report a failed command as they do any other.
  claude: {
    ...CLAUDE_HOOKS,
    events: { ...CLAUDE_EVENTS, 'post-tool-use-failure': 'PostToolUseFailure' },
    shellMatcher: 'Bash|PowerShell',
    matcher: `${CLAUDE_HOOKS.matcher}|PowerShell`,
    takesArgs: true,
  },
  codex: CLAUDE_HOOKS,
  cursor: {
    events: {
      'session-start': 'sessionStart',
      'user-prompt-submit': 'beforeSubmitPrompt',
      'post-tool-use': 'postToolUse',
      'pre-compact': 'preCompact',
      stop: 'stop',
      'session-end': 'sessionEnd',
    },
    isGrouped: false,
    matcher: 'Read|Write|Shell',
    timeout: 5,
    version: 1,
  },
  // It fires PreCompress before every request to the model.
  gemini: {
    events: {
      'session-start': 'SessionStart',
      'user-prompt-submit': 'BeforeAgent',
      'post-tool-use': 'AfterTool',
      stop: 'AfterAgent',
      'session-end': 'SessionEnd',
    },
    isGrouped: true,
    matcher: '^(read_file|read_many_files|replace|write_file|run_shell_command)$',
    timeout: 5000,
  },
  // VS Code ignores matchers, and never says that a conversation is over, so any answer may be the last.
  copilot: {
    events: { ...CLAUDE_EVENTS, stop: undefined, 'session-end': 'Stop' },
    isGrouped: false,
    timeout: 5,
    version: 1,
  },
} satisfies Record<string, HookFormat>;
