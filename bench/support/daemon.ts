import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { packagePath } from '../../src/common/package.js';
import { MODEL_DIR } from '../../test/support/model.js';

const CLI = packagePath('dist/cli/main.js');

export interface McpSession {
  client: Client;
  pid: number;
  /** A tool's reply as text. Throws if it is an error. */
  text(tool: string, args?: Record<string, unknown>): Promise<string>;
  /** The same, parsed. The session must have been opened with JSON output. */
  json<Result>(tool: string, args?: Record<string, unknown>): Promise<Result>;
}

/** The built product on a home of its own: the given one, which is kept, or a temporary one. */
export class BenchHome {
  readonly dir: string;
  readonly env: Record<string, string>;

  constructor(private readonly keptDir?: string) {
    this.dir = keptDir ?? mkdtempSync(join(tmpdir(), 'fovea-bench-'));
    this.env = { ...process.env, FOVEA_HOME: this.dir, FOVEA_MODEL_DIR: MODEL_DIR, FOVEA_IDLE_SECONDS: '120' };
  }

  /** Runs a command with `--json`. */
  async cli<Result = Record<string, unknown>>(...args: string[]): Promise<Result> {
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args, '--json'], {
      env: this.env,
      maxBuffer: 2 ** 29,
    });
    return JSON.parse(stdout);
  }

  async mcp(root: string, output: 'json' | 'text' = 'json'): Promise<McpSession> {
    const client = new Client({ name: 'bench', version: '1' });
    const args = [CLI, 'mcp', '--root', root, '--output', output];
    const transport = new StdioClientTransport({ command: process.execPath, args, env: this.env });
    await client.connect(transport);
    const text = async (name: string, toolArgs: Record<string, unknown> = {}): Promise<string> => {
      const { content, isError } = await client.callTool({ name, arguments: toolArgs });
      const reply = (content as { text: string }[])[0]?.text ?? '';
      if (isError) throw new Error(`${name}: ${reply}`);
      return reply;
    };
    return {
      client,
      pid: transport.pid as number,
      text,
      json: async (name, toolArgs) => JSON.parse(await text(name, toolArgs)),
    };
  }

  async dispose(): Promise<void> {
    await this.cli('daemon', 'stop');
    if (!this.keptDir) rmSync(this.dir, { recursive: true, force: true });
  }
}
