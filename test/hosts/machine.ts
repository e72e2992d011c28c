import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { packagePath } from '../../src/common/package.js';
import { MODEL, MODEL_DIR } from '../support/model.js';
import { git, Sandbox, writeFiles } from '../support/sandbox.js';
import { startScriptedModel } from './scripted-model.js';

const RUN_MS = 150_000;

/** A user's machine with one host and one project, in a scratch folder. Nothing of this process's environment is in it. */
export class Machine extends Sandbox {
  static async with(host) {
    const prefix = process.env.FOVEA_TEST_HOSTS_PREFIX;
    if (!prefix || Object.keys(networkInterfaces()).join() !== 'lo') {
      throw new Error('Hosts run only in a network namespace of their own. Use "npm run test:hosts".');
    }
    const machine = new Machine();
    const [bin, user, temp] = ['bin', 'user', 'tmp'].map((name) => machine.project(name));
    const root = machine.project('shop');
    cpSync(packagePath('test/fixtures/shop'), root, { recursive: true });
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) git(root, ...args);

    // With nothing else on its PATH, setup can find no host but this one.
    const program = join(bin, host.command);
    symlinkSync(join(prefix, 'node_modules', host.program), program);
    symlinkSync(process.execPath, join(bin, 'node'));
    symlinkSync(which.sync('git'), join(bin, 'git'));
    const model = await startScriptedModel();
    writeFiles(user, host.files(model.url, root));
    const env = {
      HOME: user,
      PATH: bin,
      TMPDIR: temp,
      LANG: 'C.UTF-8',
      FOVEA_EMBEDDING_MODEL: MODEL,
      FOVEA_MODEL_DIR: MODEL_DIR,
    };
    return Object.assign(machine, { host, model, program, root, user, env });
  }

  get hostEnv() {
    const { FOVEA_EMBEDDING_MODEL, FOVEA_MODEL_DIR, PATH, ...basics } = this.env;
    // No test is timed, so a hook gets nearly all the time that its host allows.
    return { ...basics, PATH: `${PATH}:/usr/bin:/bin`, FOVEA_HOOK_TIMEOUT: '4.5', ...this.host.env(this.model.url) };
  }

  async fovea(...args) {
    const { code, stdout, stderr } = await this.run([...args, '--json'], { cwd: this.root });
    if (code !== 0) throw new Error(`fovea ${args.join(' ')} failed: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  call(tool, args) {
    return this.fovea('call', tool, JSON.stringify(args));
  }

  /** Gives the host one prompt, which the model answers with `steps`. Returns the requests that the model got. */
  async converse(prompt, steps) {
    const requests = this.model.script(steps);
    const options = { cwd: this.root, env: this.hostEnv, stdio: ['ignore', 'pipe', 'pipe'], timeout: RUN_MS };
    const child = spawn(this.program, this.host.args(prompt), options);
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
    const [code] = await once(child, 'exit');
    if (code !== 0 || requests.length < steps.length) {
      throw new Error(`${this.host.name} exited with ${code} after ${requests.length} requests:\n${output.join('')}`);
    }
    return requests;
  }

  /** The text of the host's config files. */
  configs() {
    const paths = this.host.configs.map((path) => join(this.user, path));
    return paths.map((path) => (existsSync(path) ? readFileSync(path, 'utf8') : '')).join('');
  }

  async dispose() {
    this.model.close();
    await super.dispose();
  }
}
