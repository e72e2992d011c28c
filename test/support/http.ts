import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { CLI } from './sandbox.js';

/** Starts `fovea serve` or `fovea ui` on a free port, and returns what it printed. Call `stop` afterwards. */
export async function startListening(sandbox, args, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args, '--port', '0', '--json'], {
    cwd: sandbox.dir,
    env: { ...sandbox.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const [line] = await once(child.stdout, 'data');
  if (JSON.parse(line).error) throw new Error(String(line));
  const stop = async () => {
    child.kill();
    return (await exited)[0];
  };
  return { ...JSON.parse(line), stop };
}

/** Unlike fetch, this can set Host and Origin. With a body, it is a POST. */
export function send(url, { headers = {}, body = undefined } = {}) {
  return new Promise((resolve, reject) => {
    const method = body === undefined ? 'GET' : 'POST';
    const sent = request(url, { method, headers, agent: false }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    });
    sent.on('error', reject).end(body);
  });
}
