// How long each hook holds up the agent with the daemon warm: npx tsx bench/hooks.ts [runs] [memories]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, tempFolder, writeFiles } from '../test/support/sandbox.js';
import { BenchHome } from './support/daemon.js';
import { percentile } from './support/statistics.js';

const [runs = 30, memoryCount = 1000] = process.argv.slice(2).map(Number);
const EARLIER_TURNS = 200;
const SUBJECTS = ['billing', 'search', 'login', 'upload', 'export', 'email', 'cache', 'queue', 'report', 'audit'];
const REMARKS = ['retries failed calls', 'times out', 'writes its log', 'checks permissions', 'batches its writes'];

const home = new BenchHome();
const scratch = tempFolder();
const root = join(scratch, 'project');
const transcript = join(scratch, 'talk.jsonl');
const cpuReporter = join(scratch, 'cpu.cjs');
let turns = 0;

function remark(number: number): string {
  const [subject, what] = [SUBJECTS[number % SUBJECTS.length], REMARKS[Math.floor(number / 10) % REMARKS.length]];
  return `The ${subject} service ${what} after ${number + 1} seconds.`;
}

function say(content: string): void {
  const role = turns % 2 === 0 ? 'user' : 'assistant';
  const line = { type: role, uuid: `turn-${turns++}`, sessionId: 'talk', timestamp: new Date(), cwd: root };
  appendFileSync(transcript, `${JSON.stringify({ ...line, message: { role, content } })}\n`);
}

/** Both a hook's clock time and its own CPU time include starting Node. */
async function measure(args: string[], input: object): Promise<{ wall: number; cpu: number; spoke: boolean }> {
  const start = performance.now();
  const child = spawn(process.execPath, ['--require', cpuReporter, ...args], { env: home.env });
  child.stdin.on('error', () => undefined).end(JSON.stringify({ cwd: root, ...input }));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { wall: performance.now() - start, cpu: Number(/cpu (\S+)$/.exec(stderr)?.[1]), spoke: stdout !== '' };
}

function afterAnExchange(): object {
  say(`Look at how the ${SUBJECTS[turns % SUBJECTS.length]} service starts.`);
  say(remark(turns));
  return { session_id: 'talk', transcript_path: transcript };
}

const INPUTS: Record<string, (run: number) => object> = {
  'session-start': () => ({ source: 'startup' }),
  'user-prompt-submit': (run) => ({ prompt: `When does the ${SUBJECTS[run % SUBJECTS.length]} service time out?` }),
  'post-tool-use': (run) => ({ tool_input: { file_path: join(root, `${SUBJECTS[run % SUBJECTS.length]}.ts`) } }),
  'post-tool-use-failure': (run) => ({
    tool_input: { command: 'make' },
    error: `Exit code 2\nError: the ${SUBJECTS[run % SUBJECTS.length]} service times out`,
  }),
  'pre-compact': afterAnExchange,
  stop: afterAnExchange,
  'session-end': afterAnExchange,
};

async function prepare(): Promise<void> {
  writeFileSync(
    cpuReporter,
    "process.on('exit', () => { const { user, system } = process.cpuUsage(); require('fs').writeSync(2, 'cpu ' + (user + system) / 1000); });",
  );
  writeFiles(root, Object.fromEntries(SUBJECTS.map((name) => [`${name}.ts`, `export function ${name}Start() {}\n`])));
  execFileSync('git', ['init', '-q'], { cwd: root });
  await home.cli('index', root);
  const rows = Array.from({ length: memoryCount }, (_, number) => ({ content: remark(number) }));
  writeFileSync(join(scratch, 'memories.json'), JSON.stringify(rows));
  await home.cli('import', join(scratch, 'memories.json'), '--root', root);
  for (let turn = 0; turn < EARLIER_TURNS; turn++) say(turn % 40 ? remark(turn) : `We decided that ${remark(turn)}`);
  await home.cli('ingest', transcript, '--root', root);
  const session = await home.mcp(root);
  for (const name of SUBJECTS)
    await session.json('memory_capture', { content: `Start ${name} only once.`, anchors: [`${name}Start`] });
  type Init = { status: { memories: { vectorsPending: number } } };
  while ((await session.json<Init>('memory_init', { includeRecall: false })).status.memories.vectorsPending > 0)
    await sleep(500);
  await session.client.close();
}

async function report(name: string, args: string[], inputFor: (run: number) => object): Promise<void> {
  const samples = [];
  for (let run = 0; run < runs; run++)
    samples.push(await measure(args, { session_id: `${name}-${run}`, ...inputFor(run) }));
  const [walls, cpus] = [samples.map(({ wall }) => wall), samples.map(({ cpu }) => cpu)];
  const [p50, p95, cpu] = [percentile(walls, 0.5), percentile(walls, 0.95), percentile(cpus, 0.5)].map(Math.round);
  const spoke = samples.filter((sample) => sample.spoke).length;
  console.log(`${name.padEnd(22)} p50 ${p50} ms, p95 ${p95} ms, CPU p50 ${cpu} ms, added context ${spoke}/${runs}`);
}

try {
  await prepare();
  console.log(`${memoryCount} memories, a conversation of ${EARLIER_TURNS} turns. Target: p50 under 150 ms.`);
  await report('node alone', ['-e', ''], () => ({}));
  for (const [event, inputFor] of Object.entries(INPUTS)) await report(event, [CLI, 'hook', event], inputFor);
} finally {
  await home.dispose();
  rmSync(scratch, { recursive: true, force: true });
}
