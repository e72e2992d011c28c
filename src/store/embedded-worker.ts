// Runs PGlite, which blocks its thread, away from the daemon's. Messages are Postgres wire protocol bytes.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openPglite } from './pglite.js';

const port = parentPort as MessagePort;
const pglite = await openPglite(workerData.folder);

port.on('message', (request: Uint8Array | 'close') => {
  if (request === 'close') void pglite.close().finally(() => process.exit(0));
  else port.postMessage(pglite.execProtocolRawSync(request).slice());
});
port.postMessage('ready');
