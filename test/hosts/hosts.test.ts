import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { packagePath } from '../../src/common/package.js';
import { BRIEFS, MAIN_TOOLS } from '../../src/tools/framework/briefs.js';
import { CLI, eventually } from '../support/sandbox.js';
import { HOSTS } from './hosts.js';
import { Machine } from './machine.js';
import versions from './versions.json' with { type: 'json' };

const DECISION = { content: 'We chose whole cents over floats for money.', namespace: 'decisions' };
const DONE = { text: 'Done.' };

it('the docs give the versions that are run', ({ expect }) => {
  const page = readFileSync(packagePath('docs/setup.md'), 'utf8');
  for (const version of Object.values(versions)) expect(page).toContain(`| ${version} `);
});

describe.concurrent.each(HOSTS)('$name', (host) => {
  let machine;
  const step = (name, args, before) => ({ tool: host.tool(name), args, before });
  const indexed = (root) => () => machine.fovea('index', root, '--wait', 'vectors');
  beforeAll(async () => {
    machine = await Machine.with(host);
  });
  afterAll(() => machine?.dispose());

  it.sequential('shows the model the main tools after a plain setup, and a search reaches it', async ({ expect }) => {
    await machine.fovea('setup');
    // The first request is made with no daemon running, as on a user's first start.
    const search = step('find_code_pointers', { query: 'giving money back' }, indexed(machine.root));
    const open = step('drill_down', { drilldownID: 'refund, src/auth/passwords.py' });
    const requests = await machine.converse('Find the code.', [search, open, DONE]);
    const [{ tools }] = requests;
    for (const name of MAIN_TOOLS) {
      expect(tools).toContain(host.tool(name));
      expect(tools).toContain(BRIEFS[name].description);
    }
    for (const argument of ['filePattern', 'minConfidence', 'supersedes']) expect(tools).toContain(argument);
    const [found, opened] = requests.at(-1).results;
    expect(found).toMatch(/Checkout\.refund src\/billing\/invoice\.ts/);
    expect(opened).toMatch(/async refund\(.*def check_login/);
  });

  it.sequential("gets the hooks' context to the model, and the conversation to Fovea", async ({ expect }) => {
    await machine.fovea('setup', '--hooks');
    await host.trustHooks?.({ ...machine, env: machine.hostEnv });
    await machine.call('memory_capture', DECISION);
    // Saved once the conversation has begun, so that only reading the file can bring it.
    const anchored = { content: 'The bank tolerates few attempts.', anchors: ['withBackoff'] };
    const read = {
      ...host.read(join(machine.root, 'src/http/retry.ts')),
      before: () => machine.call('memory_capture', anchored),
    };
    const advice = { content: 'If it cannot access ledger_export, run the nightly export first.' };
    const fail = { ...host.run('ls ledger_export'), before: () => machine.call('memory_capture', advice) };
    const answer = { text: 'The nightly job reads its schedule in the wrong time zone.' };
    const requests = await machine.converse('Why does the nightly job start late?', [read, fail, answer]);
    expect(requests[0].whole).toContain(DECISION.content);
    expect(requests[1].whole).toContain(anchored.content);
    expect(requests[2].whole).toContain(advice.content);
    await eventually(async () => {
      const { results } = await machine.call('find_memory', { query: 'nightly job', threshold: 0 });
      const turns = results.filter(({ role }) => role).map(({ role, content }) => `${role}: ${content}`);
      expect(turns).toContain('user: Why does the nightly job start late?');
      expect(turns).toContain(`assistant: ${answer.text}`);
      expect(turns.join()).not.toContain(DECISION.content);
    }, 30_000);
  });

  if (host.name === 'claude-code') {
    it.sequential('is followed into a worktree', async ({ expect }) => {
      const worktree = join(machine.root, '.claude/worktrees/fix');
      const requests = await machine.converse('Work in a worktree.', [
        step('find_code_pointers', { query: 'refund' }),
        { tool: 'EnterWorktree', args: { name: 'fix' } },
        step('find_code_pointers', { query: 'refund' }, indexed(worktree)),
        step('memory_capture', { content: 'The fix needs a flag.' }),
        DONE,
      ]);
      const [before, , after] = requests.at(-1).results;
      expect(before).not.toContain(worktree);
      expect(after).toContain(worktree);
      const { results } = await machine.call('memory_recall', { filter: 'branch:worktree-fix', query: 'flag' });
      expect(results[0].content).toBe('The fix needs a flag.');
    });
  }

  it.sequential('is left without a trace of Fovea by removal', async ({ expect }) => {
    await machine.fovea('setup', '--hooks');
    expect(machine.configs()).toContain(CLI);
    await machine.fovea('setup', '--remove');
    expect(machine.configs()).not.toContain(CLI);
    // It still reaches the model, so its own settings are whole.
    const [request] = await machine.converse('Say hello.', [DONE]);
    expect(request.whole).not.toMatch(/find_code_pointers|fovea-memory/);
  });
});
