import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { codexHooks } from '../../../src/clients/setup/codex-trust.js';
import { HOOK_FORMATS } from '../../../src/clients/setup/formats.js';
import { hookEntry } from '../../../src/clients/setup/hook-entry.js';
import { hostNamed } from '../../../src/clients/setup/hosts.js';
import { obstacleTo } from '../../../src/clients/setup/obstacles.js';
import { setUp } from '../../../src/clients/setup/setup.js';
import { packagePath } from '../../../src/common/package.js';
import { CLI, Sandbox, writeFiles } from '../../support/sandbox.js';
import { APPLICATION_DATA, contentsOf, userHome, VSCODE_PROFILE } from './support.js';

const sandbox = new Sandbox();
const root = realpathSync(sandbox.project('shop'));
afterAll(() => sandbox.dispose());
afterEach(() => vi.unstubAllEnvs());

const server = { command: process.execPath, args: [CLI, 'mcp'], env: { FOVEA_HOME: sandbox.home } };
const setup = (names, options) => setUp(names, { scope: 'user', ...options }, root);
const notesOf = (...args) => setup(...args).notes.join('\n');
let homes = 0;

/** Makes this process the user of a new home folder. */
function user(files) {
  const home = userHome(sandbox, `user-${homes++}`, files);
  for (const [name, value] of Object.entries({
    ...home.env,
    FOVEA_HOME: sandbox.home,
    FOVEA_EMBEDDING_MODEL: '',
    FOVEA_MODEL_DIR: '',
  }))
    vi.stubEnv(name, value);
  return { ...home, json: (path) => parseJsonc(home.read(path)) };
}

it("writes each host's own form, once, and takes it out byte for byte", () => {
  const desktop = `${APPLICATION_DATA}/Claude/claude_desktop_config.json`;
  const { dir, json, read } = user({
    '.config/opencode/opencode.jsonc': '{ // Mine\n  "model": "m"\n}\n',
    '.copilot/config.json': '{}',
    '.codeium/windsurf/keep': '',
    '.config/devin/keep': '',
    '.config/zed/settings.json': '// Zed\n{\n  "theme": "One",\n}\n',
    '.cursor/hooks.json': '{"version": 1, "hooks": {}}',
    '.gemini/settings.json': '{"hooks": {}, "mcpServers": {}}',
    [`${VSCODE_PROFILE}/keep`]: '',
    [desktop]: '{"mcpServers": {}}',
  });
  const original = contentsOf(dir);
  setup([], { hooks: true });
  expect(json('.config/opencode/opencode.jsonc').mcp.fovea).toEqual({
    type: 'local',
    command: [server.command, ...server.args],
    environment: server.env,
  });
  expect(read('.config/opencode/plugins/fovea.js')).toContain(JSON.stringify([process.execPath, CLI]));
  expect(json('.copilot/mcp-config.json').mcpServers.fovea).toEqual({ type: 'local', ...server, tools: ['*'] });
  for (const folder of ['.codeium/windsurf', '.config/devin'])
    expect(json(`${folder}/mcp_config.json`).mcpServers.fovea).toEqual(server);
  expect(json('.config/zed/settings.json').context_servers.fovea).toEqual(server);
  expect(json(desktop).mcpServers.fovea.args).toEqual([...server.args, '--root', dir]);

  const { hooks, mcpServers } = json('.gemini/settings.json');
  expect(Object.keys(hooks)).toEqual(['SessionStart', 'BeforeAgent', 'AfterTool', 'AfterAgent', 'SessionEnd']);
  expect([hooks.BeforeAgent[0].hooks[0].timeout, mcpServers.fovea]).toEqual([5000, server]);
  const flat = (event) => [expect.objectContaining({ command: expect.stringMatching(` hook ${event}$`) })];
  expect(json('.cursor/hooks.json').hooks.postToolUse).toEqual(flat('post-tool-use'));
  expect(json('.copilot/hooks/fovea.json')).toMatchObject({ version: 1, hooks: { Stop: flat('session-end') } });

  expect(setup([], { hooks: true }).changes.filter(({ action }) => action !== 'unchanged')).toEqual([]);
  setup([], { remove: true });
  expect(contentsOf(dir)).toEqual(original);
});

it('gives Claude Desktop the project that it was set up in, until another is named', () => {
  const { json } = user();
  const other = sandbox.project('other');
  const pinned = () => json(`${APPLICATION_DATA}/Claude/claude_desktop_config.json`).mcpServers.fovea.args.slice(2);
  expect(notesOf(['claude-desktop'])).toContain(root);
  setUp(['claude-desktop'], { scope: 'user' }, other);
  expect(pinned()).toEqual(['--root', root]);
  setUp(['claude-desktop'], { scope: 'user', root: other }, other);
  expect(pinned()).toEqual(['--root', other]);
  expect(() => setup(['claude-desktop'], { scope: 'project' })).toThrow("reads no project's files");
});

describe("Codex's trust", () => {
  /** What a user does in its /hooks screen. */
  function trustAll({ dir, read }) {
    const config = parseToml(read('.codex/config.toml'));
    const hooks = codexHooks(join(dir, '.codex/hooks.json'), read('.codex/hooks.json'));
    const state = Object.fromEntries(hooks.map(({ key, hash }) => [key, { trusted_hash: hash }]));
    writeFiles(dir, { '.codex/config.toml': toToml({ ...config, hooks: { state } }) });
  }
  const obstacle = () => obstacleTo({ host: hostNamed('codex'), part: 'hooks', scope: 'user', root });

  it('is asked for, never granted, and kept by a setup that changes nothing', () => {
    const home = user();
    expect(notesOf(['codex'], { hooks: true })).toMatch(/skips 6 hooks.*\/hooks/);
    expect(home.read('.codex/config.toml')).not.toContain('trusted_hash');
    expect(obstacle().detail).toContain('SessionStart');
    trustAll(home);
    expect([obstacle(), notesOf(['codex'], { hooks: true })]).toEqual([undefined, '']);
  });

  it("is said to be revoked for just what an upgrade of version 0.1's entries changes", () => {
    const home = user();
    setup(['codex'], { hooks: true });
    const current = home.read('.codex/hooks.json');
    writeFiles(home.dir, {
      '.codex/hooks.json': current.replace('apply_patch|Bash', 'apply_patch'),
      '.codex/config.toml': home.read('.codex/config.toml').replace(/omit_tools_from.*\n/, ''),
    });
    trustAll(home);
    for (const dryRun of [true, false])
      expect(notesOf([], { dryRun })).toMatch(/revokes .* for PostToolUse\. .* 1 hook /);
    expect(home.read('.codex/hooks.json')).toBe(current);
    expect(parseToml(home.read('.codex/config.toml')).mcp_servers.fovea.omit_tools_from).toEqual(['deferred']);
    expect(obstacle().detail).toMatch(/hooks for PostToolUse:/);
  });

  it("is said to be revoked for another tool's hook that removal moves up", () => {
    const home = user();
    setup(['codex'], { hooks: true });
    const file = home.json('.codex/hooks.json');
    file.hooks.Stop.push({ hooks: [{ type: 'command', command: 'say done' }] });
    writeFiles(home.dir, { '.codex/hooks.json': JSON.stringify(file) });
    trustAll(home);
    expect(notesOf(['codex'], { remove: true })).toContain('your other hooks for Stop');
  });
});

it.each([
  ['gemini', 'server', {}, /does not trust/],
  ['gemini', 'server', { '.gemini/trustedFolders.json': { [join(root, 'src')]: 'TRUST_PARENT' } }, /^$/],
  ['gemini', 'hooks', { '.gemini/trustedFolders.json': { [sandbox.dir]: 'TRUST_FOLDER' } }, /^$/],
  ['gemini', 'hooks', { '.gemini/trustedFolders.json': { '/': 'TRUST_FOLDER', [root]: 'DO_NOT_TRUST' } }, /not trust/],
  [
    'gemini',
    'server',
    { '.gemini/settings.json': { security: { folderTrust: { enabled: false } }, mcp: { allowed: ['other'] } } },
    /blocks/,
  ],
  ['claude-code', 'hooks', { '.claude/settings.json': { disableAllHooks: true } }, /switched off/],
  ['claude-code', 'server', { '.claude.json': { projects: { [root]: { disabledMcpServers: ['fovea'] } } } }, /off/],
  ['codex', 'server', {}, /not trusted/, 'project'],
])('knows whether %s uses its %s, given %j', (name, part, files, detail, scope = 'user') => {
  user(Object.fromEntries(Object.entries(files).map(([path, value]) => [path, JSON.stringify(value)])));
  expect(obstacleTo({ host: hostNamed(name), part, scope, root })?.detail ?? '').toMatch(detail);
});

it('tells what Gemini CLI still needs', () => {
  user();
  expect(notesOf(['gemini'])).toMatch(/does not trust.*\n.*With -p/);
});

describe('the packages', () => {
  const packaged = (path) => JSON.parse(readFileSync(packagePath(path), 'utf8'));

  it.each([
    ['claude-code', HOOK_FORMATS.claude],
    ['gemini', HOOK_FORMATS.gemini],
  ])('give %s the hooks that setup does', (name, format) => {
    const written = hookEntry(format, { words: ['fovea'], platform: 'linux' }, true).add('');
    expect(packaged(`plugins/${name}/hooks/hooks.json`)).toEqual(JSON.parse(written));
  });

  it("have the npm package's name and version", () => {
    const { name, version, mcpName } = packaged('package.json');
    expect(packaged('server.json')).toMatchObject({
      name: mcpName,
      version,
      packages: [{ identifier: name, version }],
    });
    for (const path of ['claude-code/.claude-plugin/plugin.json', 'gemini/gemini-extension.json'])
      expect(packaged(`plugins/${path}`).version).toBe(version);
  });

  it('are not doubled by a plain setup', () => {
    user({ '.claude/settings.json': '{"enabledPlugins": {"fovea@fovea": true}}', '.gemini/extensions/fovea/keep': '' });
    expect(setup([], { hooks: true })).toMatchObject({
      changes: [],
      notes: [/plugin/, /extension/].map((word) => expect.stringMatching(word)),
    });
  });
});
