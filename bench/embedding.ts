// Compares the embedding server with a bare ONNX Runtime loop, and measures its start, latency and memory.
// Usage: npm run build && npx tsx bench/embedding.ts SOURCE_FOLDER [TEXTS]
import { type ChildProcess, execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import glob from 'fast-glob';
import { planBatches } from '../src/embedding-server/batches.js';
import type { EmbedOptions } from '../src/embedding-server/embedder.js';
import { readModelConfig } from '../src/embedding-server/model-config.js';
import { filesInFolder } from '../src/embedding-server/model-files.js';
import { EmbeddingSupervisor } from '../src/embedding-server/supervisor.js';
import { TextTokenizer } from '../src/embedding-server/tokenizer.js';
import { DEFAULT_TUNING } from '../src/embedding-server/tuning.js';
import { MODEL, MODEL_DIR, modelFolder } from '../test/support/model.js';

const QUERY: EmbedOptions = { role: 'query', priority: 'interactive', timeoutMs: 600_000, retries: 0 };
const BACKGROUND: EmbedOptions = { ...QUERY, role: 'document', priority: 'background', maxTokens: 96 };
const REQUEST_TEXTS = 128;
const ROUNDS = 9;
const THREADS = DEFAULT_TUNING.backgroundWorkers;
const folder = await modelFolder();

/** One core's share of the baseline: inference alone, on batches that are already tokenised. */
async function serveBareLoop(): Promise<void> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const session = await InferenceSession.create(join(folder, filesInFolder(folder).onnx), { intraOpNumThreads: 1 });
  process.on('message', async (batches: number[][][]) => {
    for (const rows of batches) {
      const width = Math.max(...rows.map((row) => row.length));
      const tensor = (valueFor: (id: number) => number): InstanceType<typeof Tensor> => {
        const values = new BigInt64Array(rows.length * width);
        for (const [index, row] of rows.entries())
          values.set(
            row.map((id) => BigInt(valueFor(id))),
            index * width,
          );
        return new Tensor('int64', values, [rows.length, width]);
      };
      await session.run({
        input_ids: tensor((id) => id),
        attention_mask: tensor(() => 1),
        token_type_ids: tensor(() => 0),
      });
    }
    process.send?.('done');
  });
  process.send?.('ready');
}

/** The distinct words of each run of lines, which is about what the indexer embeds for a definition. */
function readTexts(source: string, count: number): string[] {
  const texts: string[] = [];
  for (const path of glob.sync('**/*.{ts,js,py,go,rs,java,rb,c}', { cwd: source, absolute: true }).sort()) {
    const lines = readFileSync(path, 'utf8').split('\n');
    for (let line = 0; line < lines.length && texts.length < count; line += 12) {
      const words = lines
        .slice(line, line + 12)
        .join(' ')
        .match(/[A-Z]?[a-z]+/g);
      if (words) texts.push([...new Set(words)].join(' '));
    }
  }
  return texts;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] as number;
}

async function compare(source: string, count: number): Promise<void> {
  const texts = readTexts(source, count);
  const requests = Array.from({ length: Math.ceil(texts.length / REQUEST_TEXTS) }, (_, index) =>
    texts.slice(index * REQUEST_TEXTS, (index + 1) * REQUEST_TEXTS),
  );
  const tokenizer = new TextTokenizer(folder, readModelConfig(folder));
  const batches = requests.flatMap((request) =>
    planBatches(request.map((text) => tokenizer.encode(text, BACKGROUND))).map((batch) => batch.rows),
  );
  console.log(`${texts.length} texts, ${batches.flat(2).length} tokens, ${batches.length} batches, ${THREADS} threads`);

  const stopMarkerPath = join(tmpdir(), `fovea-bench-${process.pid}`);
  const log = { info: (): void => undefined, error: console.error };
  const embedder = new EmbeddingSupervisor({ model: MODEL, modelDir: MODEL_DIR, stopMarkerPath, log });
  const query = (): Promise<unknown> => embedder.embed(['where is the session cookie signed'], QUERY);
  const reportMemory = (when: string): void => {
    const kilobytes = execFileSync('ps', ['-o', 'rss=', '-p', String(embedder.status().pid)], { encoding: 'utf8' });
    console.log(`memory ${when}: ${Math.round(Number(kilobytes) / 1024)} MB`);
  };
  const reportLatency = async (when: string): Promise<void> => {
    const times: number[] = [];
    while (times.length < 60) times.push(await sleep(15).then(() => timed(query)));
    console.log(
      `query ${when}: median ${quantile(times, 0.5).toFixed(1)} ms, p95 ${quantile(times, 0.95).toFixed(1)} ms`,
    );
  };
  const embedAll = async (): Promise<void> => {
    const queue = requests.values();
    const drain = async (): Promise<void> => {
      for (const request of queue) await embedder.embed(request, BACKGROUND);
    };
    await Promise.all([drain(), drain()]);
  };

  console.log(`start to first vector: ${Math.round(await timed(query))} ms on ${embedder.status().runtime}`);
  await reportLatency('when idle');
  reportMemory('at first');

  const bare: ChildProcess[] = Array.from({ length: THREADS }, () => fork(process.argv[1] as string, ['--bare']));
  await Promise.all(bare.map((child) => once(child, 'message')));
  const runBare = (): Promise<unknown> => {
    for (const [index, child] of bare.entries()) child.send(batches.filter((_, batch) => batch % THREADS === index));
    return Promise.all(bare.map((child) => once(child, 'message')));
  };
  const ratios: number[] = [];
  while (ratios.length < ROUNDS) {
    const bareMs = await timed(runBare);
    // The bare loop's sessions are loaded before its clock starts, so the server's are too.
    await embedder.embed(requests[0] as string[], BACKGROUND);
    const serverMs = await timed(embedAll);
    const rate = (ms: number): number => Math.round((1000 * texts.length) / ms);
    console.log(`texts a second: bare ${rate(bareMs)}, server ${rate(serverMs)}`);
    ratios.push(bareMs / serverMs);
  }
  for (const child of bare) child.kill();
  console.log(`server against bare: median ${Math.round(100 * quantile(ratios, 0.5))}%`);
  reportMemory('at work');

  const working = Promise.all([embedAll(), embedAll()]);
  await reportLatency('during background work');
  const spinners = Array.from({ length: availableParallelism() }, () => new Worker('for (;;);', { eval: true }));
  await reportLatency('with every core busy as well');
  await Promise.all([working, ...spinners.map((spinner) => spinner.terminate())]);

  const sample = requests[0] as string[];
  const similarities: number[] = [];
  for (const [index, batched] of (await embedder.embed(sample, BACKGROUND)).entries()) {
    const [alone] = await embedder.embed([sample[index] as string], BACKGROUND);
    similarities.push(batched.reduce((sum, value, i) => sum + value * (alone?.[i] ?? 0), 0));
  }
  const [least, median] = [0, 0.5].map((share) => quantile(similarities, share).toFixed(4));
  console.log(`cosine of a text batched and alone: median ${median}, least ${least}`);

  await sleep(DEFAULT_TUNING.releaseAfterMs + 1000);
  reportMemory('idle again');
  await embedder.close();
}

const [source, count = '1024'] = process.argv.slice(2);
if (source === '--bare') await serveBareLoop();
else if (source) await compare(source, Number(count));
else console.error('Usage: npx tsx bench/embedding.ts SOURCE_FOLDER [TEXTS]');
