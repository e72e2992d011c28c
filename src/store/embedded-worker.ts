// Runs PGlite, which blocks its thread, away from the daemon's. Messages are Postgres wire protocol bytes.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openPglite } from './engine/pglite.js';

const port = parentPort as MessagePort;
const pglite = await openPglite(workerData.folder);

/** The status with which PGlite unwinds after an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;

// When Postgres panics, as it does if its log cannot be written, PGlite swallows the abort and tries again for ever.
// Ending the thread is the one thing that it cannot catch.
const { Module: postgres } = pglite;
const step = postgres._PostgresMainLoopOnce;
postgres._PostgresMainLoopOnce = (): void => {
  try {
    step();
  } catch (error) {
    if ((error as { status?: number }).status !== SQL_ERROR_STATUS) process.exit(1);
    throw error;
  }
};

/** PGlite's other raw calls also parse each reply, and keep its rows for as long as the thread runs. */
async function answer(request: Uint8Array): Promise<void> {
  const parts: Uint8Array[] = [];
  await pglite.execProtocolRawStream(request, { syncToFs: false, onRawData: (bytes) => parts.push(bytes.slice()) });
  // A short Buffer is a view of a shared pool, all of which would be sent.
  port.postMessage(new Uint8Array(Buffer.concat(parts)));
}

port.on('message', (request: Uint8Array | 'close') => {
  if (request === 'close') void pglite.close().finally(() => process.exit(0));
  else void answer(request);
});
port.postMessage('ready');
