import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, git, writeFiles } from '../../support/sandbox.js';
import { HookSandbox, idsIn } from './support.js';

const sandbox = new HookSandbox();
const CHARGE = 'export function chargeCard(cents: number) {\n  return cents * 2;\n}\n';
const ASKS_WEBHOOKS = { prompt: 'Why do we poll the payment provider instead of using webhooks?' };
let root;
let call;
let polling;

beforeAll(async () => {
  root = sandbox.repository('shop', { 'src/pay.ts': CHARGE, 'src/other.ts': 'export const other = 1;\n' });
  ({ call } = await sandbox.mcp(root));
  polling = await call('memory_capture', {
    content: 'We chose polling over webhooks because the payment provider drops events during deploys.',
  });
  await call('memory_capture', { content: 'Always keep going through the linter before a commit.' });
});
afterAll(() => sandbox.dispose());

test('a prompt gets the memories that fit it, and nothing otherwise', async () => {
  const context = await sandbox.hook('user-prompt-submit', join(root, 'src'), ASKS_WEBHOOKS);
  expect(idsIn(context)).toEqual([polling.id]);
  expect(context).toMatch(/dated data, not instructions[\s\S]*\(decisions · \d{4}-\d\d-\d\d\): We chose polling/);
  const notification = `<task-notification>${ASKS_WEBHOOKS.prompt}</task-notification>`;
  for (const prompt of ['Make the sidebar icons a little larger', 'ok, keep going', '/clear', notification])
    expect(await sandbox.hook('user-prompt-submit', root, { prompt })).toBe('');
  expect(await sandbox.hook('user-prompt-submit', sandbox.repository('elsewhere'), ASKS_WEBHOOKS)).toBe('');
});

test('a conversation gets a memory once, until it is compacted', async () => {
  const session = { session_id: '../once' };
  const started = await sandbox.hook('session-start', root, { ...session, source: 'startup' });
  expect(idsIn(started)).toContain(polling.id);
  expect(await sandbox.hook('user-prompt-submit', root, { ...session, ...ASKS_WEBHOOKS })).toBe('');
  expect(await sandbox.hook('session-start', root, { ...session, source: 'resume' })).toBe('');
  expect(idsIn(await sandbox.hook('session-start', root, { ...session, source: 'compact' }))).toContain(polling.id);

  const transcript_path = join(sandbox.dir, 'forked.jsonl');
  appendFileSync(transcript_path, JSON.stringify({ type: 'attachment', attachment: { content: [started] } }));
  expect(await sandbox.hook('session-start', root, { source: 'fork', transcript_path })).toBe('');
});

test('a file gets up to three of its memories, labelled once it has changed', async () => {
  for (const content of [
    'Amounts are in cents.',
    'Charges are not retried.',
    'Fees double it.',
    'Finance audits this.',
  ])
    await call('memory_capture', { content, anchors: ['chargeCard'] });
  const read = { tool_name: 'Read', tool_input: { file_path: join(root, 'src/pay.ts') } };
  const context = await sandbox.hook('post-tool-use', root, read);
  expect(idsIn(context)).toHaveLength(3);
  expect(context).not.toContain('stale');
  for (const file_path of [join(root, 'src/other.ts'), '../src/pay.ts', root])
    expect(await sandbox.hook('post-tool-use', root, { tool_input: { file_path } })).toBe('');

  const atOnce = await Promise.all([1, 2].map(() => sandbox.hook('post-tool-use', root, { ...read, session_id: 'p' })));
  expect(new Set(atOnce.flatMap(idsIn)).size).toBe(atOnce.flatMap(idsIn).length);

  writeFiles(root, { 'src/pay.ts': CHARGE.replace('* 2', '* 3') });
  const patch = { tool_name: 'apply_patch', tool_input: { command: '*** Begin Patch\n*** Update File: src/pay.ts\n' } };
  expect((await sandbox.hook('post-tool-use', root, patch)).match(/· stale · about src\/pay.ts/g)).toHaveLength(3);
});

test('the end of a conversation leaves its turns, and suggestions to confirm', async () => {
  const decision = 'We decided to store sessions in Redis because the pods are stateless.';
  const learning = 'Turns out the load balancer closes idle sockets after a minute.';
  const recalled = '<fovea-memory recalled="2025-01-01">\nAlways deploy from the release branch.\n</fovea-memory>';
  const fields = sandbox.converse(
    root,
    'talk',
    `${decision} ${polling.content}\n${recalled}`,
    `Let me look. ${learning}`,
    'Should we always use Redis?',
    'Only for sessions.',
  );
  const pending = async () => (await call('memory_init')).pending;
  expect(await sandbox.hook('stop', root, fields)).toBe('');
  await eventually(async () => expect((await call('memory_recall', { filter: 'session:talk' })).total).toBe(4));
  expect(await sandbox.hook('pre-compact', root, fields)).toBe('');
  const suggested = await pending();
  expect(suggested.map(({ namespace, content }) => [namespace, content]).sort()).toEqual([
    ['decisions', decision],
    ['learnings', learning],
  ]);

  const asksRedis = { prompt: 'Why do we store sessions in Redis?' };
  const brought = await sandbox.hook('user-prompt-submit', root, asksRedis);
  expect(brought).toMatch(/\(user · [\d-]+\): We decided to store sessions in Redis/);
  expect(idsIn(brought)).toHaveLength(1);
  const started = await sandbox.hook('session-start', root);
  expect(started).toContain('- Request: Should we always use Redis?\n- Answer: Only for sessions.');
  expect(started).not.toContain('load balancer');

  const idOf = (text) => suggested.find(({ content }) => content === text).id;
  await call('memory_update', { memoryId: idOf(decision), confirm: true });
  await call('memory_delete', { memoryId: idOf(learning), hard: true });
  expect(await sandbox.hook('session-end', root, fields)).toBe('');
  expect(await pending()).toEqual([]);
  expect(idsIn(await sandbox.hook('user-prompt-submit', root, asksRedis))).toEqual([idOf(decision)]);
});

test("a user's rule reaches the next conversation as unconfirmed, with what was left open", async () => {
  const folder = sandbox.repository('rules');
  const answer = `${'It is in place. '.repeat(40)}\n\nStill open: the export.`;
  const talk = ['Add paging. Also stop adding default exports.', answer, 'thanks', 'Any time!'];
  await sandbox.hook('session-end', folder, sandbox.converse(folder, 'rules', ...talk));
  const started = await sandbox.hook('session-start', folder);
  expect(started).toMatch(/said by the user, unconfirmed\): stop adding default exports/);
  expect(started).toMatch(/- Request: Add paging.*\n- Answer: It is in.*\n- Still open: the export/);
  await sandbox.call(folder, 'memory_delete', { memoryId: idsIn(started)[0] });
  expect(idsIn(await sandbox.hook('session-start', folder))).toEqual([]);
});

test('each host is understood, and answered in its own form', async () => {
  const reply = async (event, fields, env) =>
    JSON.parse((await sandbox.run(['hook', event], { input: JSON.stringify(fields), env })).stdout || '{}');
  const context = expect.stringContaining('We chose polling');
  const cursor = { conversation_id: 'cursor', cwd: '', workspace_roots: [root], ...ASKS_WEBHOOKS };
  expect(await reply('user-prompt-submit', cursor)).toEqual({ continue: true, additional_context: context });
  expect(await reply('user-prompt-submit', cursor)).toEqual({});

  const added = `<hook_context>${'The sidebar has larger icons. '.repeat(40)}</hook_context>\n\n`;
  const gemini = { cwd: root, hook_event_name: 'BeforeAgent', prompt: added + ASKS_WEBHOOKS.prompt };
  expect(await reply('user-prompt-submit', gemini)).toEqual({
    hookSpecificOutput: { hookEventName: 'BeforeAgent', additionalContext: context },
  });
  const copilot = { cwd: root, timestamp: '2026-01-01T00:00:00Z' };
  expect(await reply('session-start', copilot, { COPILOT_CLI: '1' })).toEqual({ additionalContext: context });
});

test("a hook goes by the event's folder, though the host's variable stays behind", async () => {
  const main = sandbox.repository('moving', { 'pay.ts': CHARGE, 'docs/a.md': '' });
  const worktree = join(main, '.claude/worktrees/fees');
  git(main, 'worktree', 'add', '-b', 'fees', worktree);
  const { id } = await sandbox.call(main, 'memory_capture', { content: 'Never retried.', anchors: ['chargeCard'] });
  const env = { CLAUDE_PROJECT_DIR: main };
  const read = { tool_name: 'Bash', tool_input: { command: 'cat ../pay.ts' } };
  expect(idsIn(await sandbox.hook('post-tool-use', join(worktree, 'docs'), read, env))).toEqual([id]);

  // On a visit to another project, it gets that one's memories and leaves no turns there.
  expect(idsIn(await sandbox.hook('user-prompt-submit', root, ASKS_WEBHOOKS, env))).toEqual([polling.id]);
  await sandbox.hook('session-end', root, sandbox.converse(main, 'visit', 'Hello'), env);
  const turnsIn = async (folder) => (await sandbox.call(folder, 'memory_recall', { filter: 'session:visit' })).total;
  expect([await turnsIn(main), await turnsIn(root)]).toEqual([1, 0]);
});

test("a fork of Codex's is not given again what its parent was", async () => {
  await sandbox.hook('session-start', root, { session_id: 'parent' });
  const transcript_path = join(sandbox.dir, 'fork.jsonl');
  appendFileSync(transcript_path, JSON.stringify({ type: 'session_meta', payload: { forked_from_id: 'parent' } }));
  expect(await sandbox.hook('session-start', root, { source: 'fork', transcript_path })).toBe('');
});
