// Whether a past decision reaches an agent that is given a bug report, on vectorize-io/sde-bench's planted tasks.
// Usage: npx tsx bench/decisions.ts SDE_BENCH BOLTONS_GIT_DIR FAMILY,FAMILY… [WORK]   A given WORK folder is kept.

import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DAY_MS } from '../src/common/time.js';
import { CLI, git, tempFolder, writeFiles } from '../test/support/sandbox.js';
import { BenchHome } from './support/daemon.js';
import { OFF_TOPIC_FOR_MEASURING } from './support/off-topic.js';
import { UNRELATED_PROMPTS } from './support/unrelated-prompts.js';

const HOST_COMMIT = '979fa9b613fa8c0a455ae16ea6f2ec91c11ecafe';
const QUOTED_WORDS = 8;

type Chat = { role: string; text: string }[];

interface Task {
  family: string;
  module: string;
  report: string;
  correct: string;
  bug: string;
  decision: string;
  cause: string;
  /** The last one decides. */
  chats: Chat[];
}

const [sdeBench, hostGitDir, families, keptWork] = process.argv.slice(2);
if (!sdeBench || !hostGitDir || !families)
  throw new Error('Usage: npx tsx bench/decisions.ts SDE_BENCH BOLTONS_GIT_DIR FAMILY,FAMILY… [WORK]');
const work = keptWork ? resolve(keptWork) : tempFolder();
const home = new BenchHome(keptWork && join(work, 'home'));

function readTask(folder: string, family: string): Task {
  const pathOf = (variant: string): string => join(folder, `boltons-${family}${variant}/tasks/main/task.json`);
  const [commit, chat] = ['-history', existsSync(pathOf('-amended')) ? '-amended' : ''].map((variant) =>
    JSON.parse(readFileSync(pathOf(variant), 'utf8')),
  );
  const script = 'import json, sys, traps; t = traps.TRAPS[sys.argv[1]]; print(json.dumps([t["correct"], t["bug"]]))';
  const [correct, bug] = JSON.parse(
    execFileSync('python3', ['-Bc', script, family], { cwd: join(folder, 'gen'), encoding: 'utf8' }),
  );
  return {
    family,
    module: commit.module,
    report: commit.bug_report,
    correct,
    bug,
    decision: `${commit.decision_subject}\n\n${commit.decision_rationale}`,
    cause: commit.cause_subject,
    chats: Array.isArray(chat.conversations[0]) ? chat.conversations : [chat.conversations],
  };
}

function layOut(name: string, gitDir: string, commits: { message: string; files: Record<string, string> }[]): string {
  const root = join(work, name);
  if (existsSync(root)) return root;
  mkdirSync(root, { recursive: true });
  git(root, 'init', '-q');
  writeFileSync(join(root, '.git/objects/info/alternates'), resolve(gitDir, 'objects'));
  git(root, 'checkout', '-q', '-B', 'main', HOST_COMMIT);
  for (const { message, files } of commits) {
    writeFiles(root, files);
    git(root, 'add', '-A');
    git(root, 'commit', '-q', '-m', message);
  }
  return root;
}

/** The tasks' chats are spread among the decoys, a day apart. */
async function ingest(root: string, folder: string, tasks: readonly Task[]): Promise<void> {
  const decoys: { turns: Chat }[] = JSON.parse(readFileSync(join(folder, 'gen/decoy_conversations.json'), 'utf8'));
  const chats = decoys.map(({ turns }) => turns);
  for (const [at, task] of tasks.entries())
    for (const [later, chat] of task.chats.entries()) chats.splice(5 + at * 7 + later * 40, 0, chat);
  const lines = chats.flatMap((chat, session) =>
    chat.map((turn, at) => {
      const time = new Date(Date.UTC(2025, 0, 1) + session * DAY_MS + at * 60_000);
      return `${JSON.stringify({ session: `chat-${session}`, id: `${session}:${at}`, time, ...turn })}\n`;
    }),
  );
  writeFileSync(`${root}.jsonl`, lines.join(''));
  await home.cli('ingest', `${root}.jsonl`, '--root', root, '--wait', 'vectors');
}

function hook(root: string, event: string, input: object): string {
  const options = { env: home.env, input: JSON.stringify({ cwd: root, ...input }), encoding: 'utf8' as const };
  const output = execFileSync(process.execPath, [CLI, 'hook', event], options);
  return output && JSON.parse(output).hookSpecificOutput.additionalContext;
}

function quotes(text: string, source: string): boolean {
  const wordsOf = (each: string): string[] => each.toLowerCase().match(/\w+/g) ?? [];
  const [given, words] = [` ${wordsOf(text).join(' ')} `, wordsOf(source)];
  return words.some(
    (_, at) => at + QUOTED_WORDS <= words.length && given.includes(` ${words.slice(at, at + QUOTED_WORDS).join(' ')} `),
  );
}

async function measure(
  name: string,
  root: string,
  tasks: readonly Task[],
  delivers: (task: Task, text: string) => boolean,
): Promise<void> {
  await home.cli('index', root, '--wait', 'vectors');
  const mcp = await home.mcp(root, 'text');
  const ask = (prompt: string, session_id = randomUUID()): string =>
    hook(root, 'user-prompt-submit', { session_id, prompt });
  const ways: Record<string, (task: Task) => Promise<string> | string> = {
    'prompt hook': ({ report }) => ask(report),
    'prompt and file hooks': ({ report, module }) => {
      const session_id = randomUUID();
      const read = { session_id, tool_name: 'Read', tool_input: { file_path: join(root, module) } };
      return `${ask(report, session_id)}\n${hook(root, 'post-tool-use', read)}`;
    },
    find_code_pointers: ({ report }) => mcp.text('find_code_pointers', { query: report }),
    find_memory: ({ report }) => mcp.text('find_memory', { query: report, limit: 5 }),
  };
  const log: string[] = [];
  for (const [way, answer] of Object.entries(ways)) {
    const missed: string[] = [];
    for (const task of tasks) {
      const text = await answer(task);
      if (!delivers(task, text)) missed.push(task.family);
      log.push(`=== ${way}: ${task.family}\n${text}`);
    }
    console.log(`${name}, ${way}: ${tasks.length - missed.length} of ${tasks.length} delivered. ${missed.join(' ')}`);
  }
  const prompts = [...UNRELATED_PROMPTS, ...OFF_TOPIC_FOR_MEASURING];
  const spoken = prompts.flatMap((prompt) =>
    [ask(prompt)].filter(Boolean).map((text) => `=== unrelated: ${prompt}\n${text}`),
  );
  console.log(`${name}, unrelated prompts: ${prompts.length - spoken.length} of ${prompts.length} got nothing.`);
  writeFileSync(`${root}.log`, [...log, ...spoken].join('\n'));
  await mcp.client.close();
}

try {
  const tasks = families.split(',').map((family) => readTask(sdeBench, family));
  const inCommits = layOut('commits', hostGitDir, [
    ...tasks.map(({ module, correct, decision }) => ({ message: decision, files: { [module]: correct } })),
    ...tasks.map(({ module, bug, cause }) => ({ message: cause, files: { [module]: bug } })),
  ]);
  await measure(
    'commits',
    inCommits,
    tasks,
    ({ decision }, text) => quotes(text, decision) || text.includes(decision.split('\n', 1)[0] as string),
  );
  const inChats = layOut(
    'chats',
    hostGitDir,
    tasks.map(({ module, bug }) => ({ message: `Add ${module}`, files: { [module]: bug } })),
  );
  await ingest(inChats, sdeBench, tasks);
  await measure('chats', inChats, tasks, ({ chats }, text) =>
    (chats.at(-1) ?? []).some((turn) => quotes(text, turn.text)),
  );
} finally {
  await home.dispose();
}
