import { expect, it, onTestFinished, vi } from 'vitest';
import { openHome } from '../../src/settings/home.js';
import { DEFAULT_MODEL, SMALL_MODEL } from '../../src/settings/models.js';
import { readDaemonSettings } from '../../src/settings/settings.js';
import { MODEL_DIR } from '../support/model.js';
import { ReleasedHome } from './support.js';

/** The release whose default was the small model. */
const RELEASE = '87ef9f1';

async function restore(env) {
  const home = await ReleasedHome.restore(RELEASE, 'embedded');
  onTestFinished(() => home.dispose());
  Object.assign(home.env, { FOVEA_EMBEDDING_MODEL: '' }, env);
  return home;
}

it('a home answers by meaning with its old model, and then with the new one', async () => {
  const home = await restore();
  const call = await home.upgrade();
  const modelInUse = async () => (await call('embedding_status')).model;
  const expectAnswers = async () => {
    const memories = await call('find_memory', { query: 'on which weekday do we ship' });
    expect(memories).toMatchObject({ mode: 'hybrid', partial: false });
    expect(memories.results[0].content).toBe('Releases go out on Tuesdays.');
    const code = await call('find_code_pointers', { query: 'reimburse the customer', limit: 3 });
    expect(code.results.map(({ name }) => name)).toContain('refund');
  };
  await home.json(['index', '--wait', 'vectors'], { cwd: home.root });
  expect(await modelInUse()).toBe(SMALL_MODEL);
  await expectAnswers();
  // Slower than the pause that the daemon restarts in.
  await vi.waitFor(async () => expect(await modelInUse()).toBe(DEFAULT_MODEL), { timeout: 110_000, interval: 3500 });
  await expectAnswers();
});

it('it stays on a chosen model, and goes straight to the new one if it no longer has the old', async () => {
  const home = await restore();
  const settings = (env) => readDaemonSettings(openHome(home.env), { FOVEA_MODEL_DIR: MODEL_DIR, ...env });
  expect(settings({ FOVEA_EMBEDDING_MODEL: SMALL_MODEL })).toMatchObject({ isModelOutgoing: false });
  expect(settings({ FOVEA_MODEL_DIR: home.project('empty') }).pinned.FOVEA_EMBEDDING_MODEL).toBe(DEFAULT_MODEL);
});
