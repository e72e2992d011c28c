import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { afterAll, describe, expect, it } from 'vitest';
import { CLI, Sandbox, writeFiles } from '../../support/sandbox.js';
import { contentsOf, userHome, VSCODE_PROFILE } from './support.js';

const sandbox = new Sandbox({ FOVEA_EMBEDDING_MODEL: '', FOVEA_MODEL_DIR: '' });
afterAll(() => sandbox.dispose());

const CONFIGS = {
  '.claude.json': '{\n  "numStartups": 3,\n  "mcpServers": {}\n}',
  '.claude/settings.json': `{\n  // Mine\n  "hooks": {\n    "Stop": [{ "hooks": [{ "type": "command", "command": "other done" }] }], // theirs\n    "PreCompact": [ ],\n  }\n}\n`,
  '.codex/config.toml': '# Mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "other" # theirs',
  '.cursor/mcp.json': '',
  '.gemini/settings.json': '\ufeff{"theme":"dark"}',
  [`${VSCODE_PROFILE}/mcp.json`]:
    '// Mine\n{\n\t"servers": {\n\t\t"other": { "env": { "KEY": "s3cret" } } /* theirs */\n\t}\n}\n',
};
const actionsOf = ({ changes }) => changes.map(({ host, part, action }) => `${host} ${part} ${action}`);

describe('fovea setup', () => {
  it('previews, registers with every host it finds, and gives back the original bytes', async () => {
    const { dir, env, read } = userHome(sandbox, 'all', CONFIGS);
    const original = contentsOf(dir);
    const preview = await sandbox.run(['setup', '--hooks', '--dry-run'], { env });
    expect(preview.stdout).toContain(`+ mcp_servers.fovea.args = ${JSON.stringify([CLI, 'mcp'])}`);
    expect(preview.stdout).not.toContain('s3cret');
    expect([contentsOf(dir), existsSync(sandbox.home)]).toEqual([original, false]);

    const { changes } = await sandbox.json(['setup', '--hooks'], { env });
    const server = { command: process.execPath, args: [CLI, 'mcp'], env: { FOVEA_HOME: sandbox.home } };
    for (const path of ['.claude.json', '.cursor/mcp.json', '.gemini/settings.json'])
      expect(JSON.parse(read(path).replace('\ufeff', '')).mcpServers.fovea).toEqual(server);
    expect(parseJsonc(read(`${VSCODE_PROFILE}/mcp.json`)).servers.fovea).toEqual({ type: 'stdio', ...server });
    expect(parseToml(read('.codex/config.toml')).mcp_servers).toMatchObject({ other: {}, fovea: server });
    const { hooks } = parseJsonc(read('.claude/settings.json'));
    expect(hooks.Stop.map((group) => group.hooks[0].command)).toEqual([
      'other done',
      expect.stringMatching(/ hook stop$/),
    ]);
    const { PostToolUseFailure: onFailure, ...common } = hooks;
    expect(onFailure).toMatchObject([{ matcher: 'Bash|PowerShell' }]);
    expect(Object.keys(JSON.parse(read('.codex/hooks.json')).hooks).sort()).toEqual(Object.keys(common).sort());
    expect(readFileSync(changes[0].backup, 'utf8')).toBe(CONFIGS['.claude.json']);

    const once = contentsOf(dir);
    await sandbox.run(['setup', '--hooks'], { env });
    expect(contentsOf(dir)).toEqual(once);
    expect((await sandbox.run(['setup', '--remove'], { env })).code).toBe(0);
    expect(contentsOf(dir)).toEqual(original);
  });

  it('keeps what was changed since, when it updates and when it removes', async () => {
    const mine = { command: 'old', args: ['mcp', '--toolset', 'all'], env: { FOVEA_ORG: 'acme' } };
    const { dir, env, read } = userHome(sandbox, 'edited', {
      '.cursor/mcp.json': JSON.stringify({ mcpServers: { fovea: mine } }),
    });
    expect(actionsOf(await sandbox.json(['setup'], { env }))).toEqual(['cursor server updated']);
    const { mcpServers } = JSON.parse(read('.cursor/mcp.json'));
    expect(mcpServers.fovea).toMatchObject({ args: [CLI, ...mine.args], env: mine.env });
    writeFiles(dir, { '.cursor/mcp.json': JSON.stringify({ mcpServers: { ...mcpServers, later: {} } }) });
    await sandbox.run(['setup', '--remove'], { env });
    expect(read('.cursor/mcp.json')).toBe('{"mcpServers":{"later":{}}}');
  });

  it('leaves an entry that goes over HTTP or is switched off so, and says it', async () => {
    const { dir, env, read } = userHome(sandbox, 'remote', {
      '.claude.json': '{"mcpServers": {"fovea": {"type": "http", "url": "http://127.0.0.1:1/mcp"}}}',
      '.codex/config.toml': '[mcp_servers.fovea]\nurl = "http://127.0.0.1:1/mcp"\n',
      '.gemini/settings.json': '{"mcpServers": {"fovea": {"httpUrl": "http://127.0.0.1:1/mcp"}}}',
    });
    const original = contentsOf(dir);
    writeFiles(dir, { '.cursor/mcp.json': '{"mcpServers": {"fovea": {"command": "old", "disabled": true}}}' });
    const { notes } = await sandbox.json(['setup'], { env });
    expect(contentsOf(dir)).toMatchObject(original);
    expect(JSON.parse(read('.cursor/mcp.json')).mcpServers.fovea.disabled).toBe(true);
    expect(notes.map((note) => note.match(/over HTTP|switched off/)?.[0]).sort()).toEqual([
      ...Array(3).fill('over HTTP'),
      'switched off',
    ]);
  });

  it('leaves alone what it cannot read or write, says why, and serves the other hosts', async () => {
    const { dir, env } = userHome(sandbox, 'broken', {
      '.claude.json': '{"mcpServers": {',
      '.codex/config.toml': Buffer.from('\ufeffmodel = "m"', 'utf16le'),
      '.gemini/settings.json': '{}',
    });
    chmodSync(join(dir, '.gemini/settings.json'), 0o444);
    const original = contentsOf(dir);
    const { code, stdout } = await sandbox.run(['setup', 'claude', 'codex', 'gemini', 'cursor'], { env });
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /left alone: line 1 is not valid JSON.*\n.*not saved as UTF-8\n.*read-only\ncursor +server +added/,
    );
    expect(contentsOf(dir)).toMatchObject(original);
  });

  it("writes through a link, and keeps the file's mode", async () => {
    const { dir, env, read } = userHome(sandbox, 'linked', { 'dotfiles/claude.json': '{}' });
    chmodSync(join(dir, 'dotfiles/claude.json'), 0o600);
    symlinkSync('dotfiles/claude.json', join(dir, '.claude.json'));
    await sandbox.run(['setup'], { env });
    expect(read('dotfiles/claude.json')).toContain('"fovea"');
    expect(lstatSync(join(dir, '.claude.json')).isSymbolicLink()).toBe(true);
    expect(statSync(join(dir, '.claude.json')).mode & 0o777).toBe(0o600);
  });

  it("writes a project's files with the bare command, never outside it, and leaves nothing behind", async () => {
    const user = userHome(sandbox, 'project-user', { 'elsewhere.json': '{}' });
    mkdirSync(join(user.dir, 'bin'));
    symlinkSync(CLI, join(user.dir, 'bin/fovea'));
    const cwd = sandbox.project('project', { '.gemini/keep': '' });
    symlinkSync(join(user.dir, 'elsewhere.json'), join(cwd, '.gemini/settings.json'));
    const original = contentsOf(cwd);
    const options = { cwd, env: { ...user.env, PATH: join(user.dir, 'bin'), FOVEA_HOME: '' } };
    const { changes } = await sandbox.json(
      ['setup', 'claude-code', 'codex', 'gemini', '--scope', 'project', '--hooks'],
      options,
    );
    expect(changes.at(-1).error).toContain('outside the project');
    expect(JSON.parse(readFileSync(join(cwd, '.mcp.json'), 'utf8'))).toEqual({
      mcpServers: { fovea: { command: 'fovea', args: ['mcp'] } },
    });
    expect(readFileSync(join(cwd, '.codex/hooks.json'), 'utf8')).toContain('"fovea hook session-end"');
    await sandbox.run(['setup', '--scope', 'project', '--remove'], options);
    expect(contentsOf(cwd)).toEqual(original);
  });

  it("saves the daemon's settings privately, and never prints the database's URL", async () => {
    const { dir, env, read } = userHome(sandbox, 'settings', {
      '.fovea/config.toml': '# Mine\norg = "acme"\nembedding_model = "a/b"\n',
    });
    const url = 'postgres://me:s3cret@127.0.0.1:1/fovea';
    const variables = {
      FOVEA_HOME: '',
      FOVEA_DATABASE_URL: url,
      FOVEA_EMBEDDING_MODEL: 'c/d',
      FOVEA_SHARED_PROJECTS: 'x/*, y/*',
    };
    const { stdout } = await sandbox.run(['setup', 'cursor', '--json'], { env: { ...env, ...variables } });
    expect(read('.fovea/config.toml')).toBe(
      `# Mine\norg = "acme"\nembedding_model = "c/d"\ndatabase_url = "${url}"\nshared_projects = "x/*,y/*"\n`,
    );
    expect(statSync(join(dir, '.fovea/config.toml')).mode & 0o777).toBe(0o600);
    expect(stdout + read('.cursor/mcp.json')).not.toContain('s3cret');
  });

  it('asks for a name when it finds no host or does not know one', async () => {
    const { env } = userHome(sandbox, 'bare');
    expect(await sandbox.run(['setup'], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('fovea setup claude-code'),
    });
    expect(await sandbox.run(['setup', 'curser'], { env })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean cursor?'),
    });
  });
});
