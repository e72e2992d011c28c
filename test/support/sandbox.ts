import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { packagePath } from '../../src/common/package.js';
import { MODEL, MODEL_DIR } from './model.js';

export const CLI = packagePath('dist/cli/main.js');

export function tempFolder() {
  return realpathSync(mkdtempSync(join(tmpdir(), 'fovea-')));
}

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A Fovea home of its own, with the built product run against it. Call `dispose` afterwards. */
export class Sandbox {
  dir = tempFolder();
  home = join(this.dir, 'home');
  clients = [];

  constructor(env = {}) {
    // Nothing here needs extra certificates, and reading them would slow the start of every process.
    const isInherited = (name) => !/^(FOVEA|SUBCOG|SPECMEM|CLAUDE|GIT)_|^NODE_EXTRA_CA_CERTS$/.test(name);
    const inherited = Object.entries(process.env).filter(([name]) => isInherited(name));
    // The short idle time ends the daemon of a test run that was killed.
    const own = {
      FOVEA_HOME: this.home,
      FOVEA_EMBEDDING_MODEL: MODEL,
      FOVEA_MODEL_DIR: MODEL_DIR,
      FOVEA_IDLE_SECONDS: '60',
    };
    this.env = { ...Object.fromEntries(inherited), ...own, ...env };
  }

  /** Makes a project folder and returns its path. */
  project(name, files = {}) {
    const root = join(this.dir, name);
    mkdirSync(root, { recursive: true });
    writeFiles(root, files);
    return root;
  }

  /** Runs a command. Never rejects. */
  run(args, { cwd = this.dir, env = {}, input = '' } = {}) {
    return new Promise((resolve) => {
      const options = { cwd, env: { ...this.env, ...env }, maxBuffer: 1e9 };
      const child = execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      );
      child.stdin.on('error', () => undefined).end(input);
    });
  }

  /** Runs a command with `--json` and returns what it printed. */
  async json(args, options = {}) {
    const { stdout, stderr } = await this.run([...args, '--json'], options);
    if (!stdout) throw new Error(`fovea ${args.join(' ')} printed nothing: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Connects the official MCP client to `fovea mcp`. `call` parses JSON replies and returns text ones as they are. */
  async mcp(
    root,
    { output = 'json', toolset = 'core', env = {}, client = new Client({ name: 'test', version: '1' }) } = {},
  ) {
    const args = [CLI, 'mcp', '--output', output, '--toolset', toolset, ...(root ? ['--root', root] : [])];
    const transport = new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: this.dir,
      env: { ...this.env, ...env },
    });
    await client.connect(transport);
    this.clients.push(client);
    const call = async (name, args = {}) => {
      const { content } = await client.callTool({ name, arguments: args });
      return output === 'json' ? JSON.parse(content[0].text) : content[0].text;
    };
    return { client, transport, call };
  }

  async dispose() {
    await Promise.all(this.clients.map((client) => client.close()));
    await this.run(['daemon', 'stop']);
    rmSync(this.dir, { recursive: true, force: true });
  }
}

/** Retries `check` until it stops throwing. The test's own limit catches one that never does. */
export async function eventually(check, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
