// The embedding server: a child process of the daemon, started by the supervisor.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../common/errors.js';
import { SMALL_MODEL } from '../settings/models.js';
import { type Centre, measureCentre, NO_CENTRE } from './centre.js';
import { DerivedFiles } from './derived-files.js';
import { cacheFolder, downloadModel, isCached, removeAbandoned } from './model-cache.js';
import { readModelConfig, readModelJson } from './model-config.js';
import {
  filesInFolder,
  fingerprintOf,
  isRepository,
  type ModelFiles,
  modelIdOf,
  requireConvertible,
} from './model-files.js';
import type { EmbeddingCommand, EmbeddingEvent, EmbeddingServerConfig } from './protocol.js';
import { Scheduler } from './scheduler.js';
import { TextTokenizer } from './tokenizer.js';
import { INTERACTIVE_THREADS } from './tuning.js';
import type { WorkerSetup } from './worker.js';
import { WorkerPool } from './worker-pool.js';

const { model, modelId, modelDir, tuning }: EmbeddingServerConfig = JSON.parse(process.argv[2] as string);
let scheduler: Scheduler | undefined;

/** `process.exit` would wait for threads that are in the middle of inference, and then abort. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

function send(message: EmbeddingEvent): void {
  process.send?.(message, undefined, undefined, (error: Error | null) => error && die());
}

function giveUp(message: string): void {
  send({ status: 'fatal', message });
}

async function start(): Promise<void> {
  const folder = isRepository(model) ? cacheFolder(model, modelDir) : model;
  if (isRepository(model)) await removeAbandoned(folder);
  if (isRepository(model) && !(await isCached(folder))) {
    await downloadModel(model, folder, tuning.stallMs, (progress) => send({ status: 'downloading', ...progress }));
    send({ status: 'prepared' });
    return;
  }
  const files = filesInFolder(folder);
  if (modelIdOf(model) !== modelId) {
    throw new Error(
      `The model in ${folder} has changed, and its vectors must not mix with the old ones. Run "fovea daemon stop"; the next call loads it.`,
    );
  }
  if (!files.onnx) requireConvertible(model, readModelJson(folder, 'model'));
  const derived = new DerivedFiles(modelDir, fingerprintOf(folder));
  const isLoadable = files.onnx || existsSync(derived.graph);
  await (isLoadable ? serve(folder, files, derived) : convert(folder, derived)).catch((error: unknown) => {
    // In case it is the graph that is damaged: the next attempt builds it anew.
    if (existsSync(derived.graph)) rmSync(derived.graph);
    throw new Error(
      `The model in ${folder} cannot be loaded (${messageOf(error).trim()}). Replace its files, or set FOVEA_EMBEDDING_MODEL to another model.`,
    );
  });
}

async function convert(folder: string, derived: DerivedFiles): Promise<void> {
  const { convertModel } = await import('./convert/convert.js');
  await derived.saveGraph(await convertModel(folder));
  send({ status: 'prepared' });
}

async function serve(folder: string, files: ModelFiles, derived: DerivedFiles): Promise<void> {
  const onnxPath = files.onnx ? join(folder, files.onnx) : derived.graph;
  const externalDataPaths = files.externalData.map((path) => join(folder, path));
  const fingerprint = fingerprintOf(folder);
  const config = readModelConfig(folder);
  const createPool = (threads: number, isBackground: boolean): WorkerPool => {
    const { pooling, padId } = config;
    const setup: WorkerSetup = {
      onnxPath,
      externalDataPaths,
      pooling,
      padId,
      arena: isBackground,
      threadsPerBatch: isBackground ? 1 : INTERACTIVE_THREADS,
      lowPriority: isBackground,
    };
    return new WorkerPool({
      threads,
      batchesPerThread: isBackground ? 2 : 1,
      setup,
      batchLimitMs: tuning.batchLimitMs,
      onBroken: giveUp,
    });
  };
  const resident = createPool(1, false);
  // The thread loads the model while this one builds the tokenizer.
  const [{ vectors, runtime }, tokenizer] = await Promise.all([
    resident.run([[config.padId, config.padId]]),
    new Promise<TextTokenizer>((resolve) => resolve(new TextTokenizer(folder, config))),
  ]);
  // One at a time, since the other texts of a batch would change a vector a little.
  const embedAlone = async (text: string, at: number): Promise<Float32Array> =>
    (await resident.run([tokenizer.encode(text, { role: at % 2 ? 'query' : 'document' })])).vectors;
  const measure = (): Promise<Centre> => measureCentre((texts) => Promise.all(texts.map(embedAlone)));
  scheduler = new Scheduler({
    tokenizer,
    centre: model === SMALL_MODEL ? NO_CENTRE : await derived.centreOr(measure),
    dimensions: vectors.length,
    resident,
    createBackgroundPool: () => {
      // New threads read the files again, and must not load another model than the resident one.
      if (fingerprintOf(folder) === fingerprint) return createPool(tuning.backgroundWorkers, true);
      giveUp(`the files in ${folder} changed while it ran`);
      return undefined;
    },
    releaseAfterMs: tuning.releaseAfterMs,
    send,
  });
  send({ status: 'ready', dimensions: vectors.length, runtime });
}

// The channel closes however the daemon ends.
process.on('disconnect', die);
if (!process.connected) die();
process.on('message', (message: EmbeddingCommand) => {
  if (message.action === 'embed') void scheduler?.add(message);
  else scheduler?.cancel(message.id);
});
setInterval(() => send({ status: scheduler?.isBusy === false ? 'idle' : 'processing' }), tuning.heartbeatMs);
start().catch((error: unknown) => giveUp(messageOf(error)));
