// How each real host is pointed at the scripted model and given one prompt.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const KEY = 'made-up-key';
const PLATFORM = `linux-${process.arch}`;

/**
 * `program` is its path under node_modules. `files` is what a user has before Fovea, and `configs` the files that setup
 * may edit, all from the home folder. `tool` gives the name by which the model knows one of Fovea's.
 */
export const HOSTS = [
  {
    name: 'claude-code',
    command: 'claude',
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // It defers tools by default only with Anthropic's own address.
      ENABLE_TOOL_SEARCH: 'true',
    }),
    files: () => ({ '.claude/settings.json': json({ includeCoAuthoredBy: false }) }),
    configs: ['.claude.json', '.claude/settings.json'],
    args: (prompt) => ['-p', prompt, '--allowedTools', 'mcp__fovea,EnterWorktree'],
    tool: (name) => `mcp__fovea__${name}`,
    run: (command) => ({ tool: 'Bash', args: { command } }),
    read: (path) => ({ tool: 'Read', args: { file_path: path } }),
  },
  {
    name: 'codex',
    command: 'codex',
    program: '@openai/codex/bin/codex.js',
    env: () => ({ SCRIPTED_KEY: KEY }),
    files: (url) => ({
      '.codex/config.toml': `model_provider = "scripted"
check_for_update_on_startup = false
# No test is timed. bench/speed.ts measures the handshake.
mcp_optional_startup_grace_ms = 30000

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`,
    }),
    configs: ['.codex/config.toml', '.codex/hooks.json'],
    args: (prompt) => ['exec', prompt],
    tool: (name) => `mcp__fovea__${name}`,
    run: (cmd) => ({ tool: 'exec_command', args: { cmd } }),
    read: (path) => ({ tool: 'exec_command', args: { cmd: `sed -n 1,200p ${path}` } }),
    trustHooks: trustCodexHooks,
  },
  {
    name: 'gemini',
    command: 'gemini',
    program: '.bin/gemini',
    env: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url }),
    files: (_url, root) => ({
      '.gemini/settings.json': json({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
      '.gemini/trustedFolders.json': json({ [root]: 'TRUST_FOLDER' }),
    }),
    configs: ['.gemini/settings.json'],
    // With -p it offers only the tools that need no confirmation.
    args: (prompt) => [
      '-m',
      'gemini-2.5-flash',
      '-p',
      prompt,
      '--allowed-mcp-server-names',
      'fovea',
      '--allowed-tools',
      'run_shell_command',
    ],
    tool: (name) => `mcp_fovea_${name}`,
    run: (command) => ({ tool: 'run_shell_command', args: { command } }),
    read: (path) => ({ tool: 'read_file', args: { file_path: path } }),
  },
  {
    name: 'opencode',
    command: 'opencode',
    program: `opencode-${PLATFORM}/bin/opencode`,
    // Before it loads any plugin, it tries for a minute to install a package of its own.
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' }),
    files: (url) => ({
      '.config/opencode/opencode.json': json({
        $schema: 'https://opencode.ai/config.json',
        model: 'scripted/model',
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { model: {} },
          },
        },
      }),
    }),
    configs: ['.config/opencode/opencode.json', '.config/opencode/plugins/fovea.js'],
    // It would put quotes around an argument with spaces.
    args: (prompt) => ['run', ...prompt.split(' ')],
    tool: (name) => `fovea_${name}`,
    run: (command) => ({ tool: 'bash', args: { command, description: 'Run it' } }),
    read: (path) => ({ tool: 'read', args: { filePath: path } }),
  },
];

function json(value) {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** What a user does in Codex's /hooks screen. */
async function trustCodexHooks({ program, root, env }) {
  const server = spawn(program, ['app-server'], { cwd: root, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const ask = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      if (id === method && error) throw new Error(error.message);
      if (id === method) return result;
    }
  };
  try {
    await ask('initialize', { clientInfo: { name: 'test', version: '1' } });
    const { data } = await ask('hooks/list', { cwds: [root] });
    const trusted = data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
    await ask('config/value/write', {
      keyPath: 'hooks.state',
      value: Object.fromEntries(trusted),
      mergeStrategy: 'upsert',
    });
  } finally {
    server.stdin.end();
  }
}
