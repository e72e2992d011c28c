import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { abortable } from '../common/async.js';
import { FoveaError, messageOf } from '../common/errors.js';
import type { Log } from '../common/log.js';
import { counted } from '../common/text.js';
import { EmbeddingSupervisor } from '../embedding-server/supervisor.js';
import type { Home } from '../settings/home.js';
import { DEFAULT_MODEL } from '../settings/models.js';
import { readDaemonSettings } from '../settings/settings.js';
import { openServer } from '../store/engine/server.js';
import { readServerFacts } from '../store/engine/server-facts.js';
import { Worker } from './worker.js';

const REPORT_MS = 10_000;

export interface WorkerOptions {
  once?: boolean;
  /** A file to touch while all is well. */
  heartbeat?: string;
}

export function describeWork({ memories, digests }: Worker['embedded']): string {
  return `Embedded ${counted(digests, 'piece of code', 'pieces of code')} and ${counted(memories, 'memory', 'memories')}.`;
}

/** The process of `fovea worker`. It needs no daemon, and ends on a signal after giving its jobs back. */
export async function runWorker(
  home: Home,
  url: string,
  { once, heartbeat }: WorkerOptions,
): Promise<Worker['embedded']> {
  const write = (line: string): void => void process.stderr.write(`${new Date().toISOString()} ${line}\n`);
  const log: Log = {
    info: write,
    error: (message, cause) => write(cause ? `${message}: ${messageOf(cause)}` : message),
  };
  const { pinned, modelDir, isModelOutgoing, proxies } = readDaemonSettings(home);
  const stopping = new AbortController();
  const db = await openServer(url);
  // Only now: until then there is nothing to give back, and a server may take long to answer.
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stopping.abort());
  // Not the daemon's marker: stopping a daemon's embedder is how its work is left to workers.
  const stopMarkerPath = join(home.dir, 'worker.stopped');
  const embedder = new EmbeddingSupervisor({
    model: isModelOutgoing ? DEFAULT_MODEL : pinned.FOVEA_EMBEDDING_MODEL,
    modelDir,
    stopMarkerPath,
    log,
    env: proxies,
  });
  const worker = new Worker(db, embedder, log);
  let reported = describeWork(worker.embedded);
  const reporter = setInterval(() => {
    if (reported !== describeWork(worker.embedded)) log.info(describeWork(worker.embedded));
    reported = describeWork(worker.embedded);
  }, REPORT_MS);
  try {
    if (heartbeat) worker.onAlive = () => writeFileSync(heartbeat, '');
    const { role, readsTeamCode } = await readServerFacts(db);
    const { state, lastError } = await abortable(embedder.start(), stopping.signal);
    if (state === 'failed') throw new FoveaError('refused', lastError ?? 'The model cannot be loaded.');
    log.info(`Taking jobs for ${embedder.modelId} as ${role}`);
    if (!readsTeamCode) log.info(`${role} is not a member of fovea_worker, so it gets no code from other roles`);
    worker.onAlive?.();
    await worker.run(stopping.signal, once);
    return worker.embedded;
  } catch (error) {
    if (stopping.signal.aborted) return worker.embedded;
    throw error;
  } finally {
    clearInterval(reporter);
    await embedder.close();
    await db.close();
  }
}
