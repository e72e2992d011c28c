import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { planBatches } from '../../src/embedding-server/batches.js';
import { readModelConfig } from '../../src/embedding-server/model-config.js';
import { modelIdOf } from '../../src/embedding-server/model-files.js';
import { poolInto } from '../../src/embedding-server/pooling.js';
import { EmbeddingSupervisor } from '../../src/embedding-server/supervisor.js';
import { TextTokenizer } from '../../src/embedding-server/tokenizer.js';
import { MODEL, MODEL_DIR, modelFolder } from '../support/model.js';
import {
  BACKGROUND,
  copyOfModel,
  cosine,
  eventually,
  manyTexts,
  preload,
  QUERY,
  SILENT,
  scratch,
  supervise,
} from './helpers.js';

const embedder = new EmbeddingSupervisor({
  model: MODEL,
  modelDir: MODEL_DIR,
  stopMarkerPath: join(MODEL_DIR, 'never-stopped'),
  log: SILENT,
  tuning: { backgroundWorkers: 2, releaseAfterMs: 200 },
});
const embedOne = async (text: string, options = QUERY, by = embedder) => (await by.embed([text], options))[0];

beforeAll(modelFolder);
afterAll(() => embedder.close());

describe('the small model', () => {
  test('puts texts of like meaning close together', async () => {
    const [query, near, far] = await embedder.embed(
      ['check a login password', 'verify the credentials of a user', 'draw a bar chart'],
      QUERY,
    );
    expect(cosine(query, near)).toBeGreaterThan(cosine(query, far) + 0.3);
    expect(query.buffer.byteLength).toBe(384 * 4);
    expect(embedder.modelId).toBe(MODEL);
    expect(embedder.status()).toMatchObject({ state: 'idle', dimensions: 384, runtime: 'onnxruntime-node', queued: 0 });
  });

  test('keeps the order of texts, and a batch barely changes a vector', async () => {
    const texts = manyTexts(100);
    const vectors = await embedder.embed(texts, BACKGROUND);
    for (const [index, text] of texts.entries()) {
      expect(cosine(vectors[index], await embedOne(text))).toBeGreaterThan(0.97);
    }
  });

  test('gives a unit vector for any text', async () => {
    const texts = [
      '',
      ' ',
      '\0',
      'a\ud800b',
      '验证用户身份',
      '😀'.repeat(9999),
      'x'.repeat(500_000),
      'a '.repeat(250_000),
    ];
    texts.push(...fc.sample(fc.string({ unit: 'binary' }), { seed: 1, numRuns: 30 }));
    const asDocuments = { ...QUERY, role: 'document' };
    for (const vector of await embedder.embed(texts, asDocuments)) expect(cosine(vector, vector)).toBeCloseTo(1, 4);
    expect(await embedder.embed([], QUERY)).toEqual([]);
  });

  test('cuts at maxTokens, however widely the words are spaced', async () => {
    const cut = await embedOne(['red', 'green', 'blue', 'tax', 'law'].join(' '.repeat(20)), { ...QUERY, maxTokens: 5 });
    expect(cut).toEqual(await embedOne('red green blue'));
  });

  test('answers a query ahead of background work, and drops cancelled work', async () => {
    const { completed } = embedder.status();
    const cancel = new AbortController();
    const background = embedder.embed(manyTexts(4000), { ...BACKGROUND, signal: cancel.signal });
    await eventually(() => expect(embedder.status().workers).toBe(3));
    await embedOne('a query');
    expect(embedder.status()).toMatchObject({ state: 'working', queued: 4000, completed: completed + 1 });
    cancel.abort(new Error('no longer wanted'));
    await expect(background).rejects.toThrow('no longer wanted');
    expect(embedder.status()).toMatchObject({ state: 'idle', queued: 0 });
  });

  test('releases its background threads when idle, and brings them back', async () => {
    for (let round = 0; round < 2; round++) {
      await eventually(() => expect(embedder.status().workers).toBe(1));
      expect(await embedder.embed(manyTexts(150), BACKGROUND)).toHaveLength(150);
    }
    expect(embedder.status().restarts).toBe(0);
  });

  test('survives a missed deadline', async () => {
    const { pid } = await embedder.start();
    await expect(embedder.embed(manyTexts(500), { ...QUERY, timeoutMs: 1 })).rejects.toMatchObject({ code: 'timeout' });
    await embedOne('still here');
    expect(embedder.status()).toMatchObject({ pid, timeouts: 1, restarts: 0 });
  });

  test('runs on onnxruntime-web when the native runtime is not installed', async () => {
    const env = preload(`
      const Module = require('node:module');
      const load = Module._load;
      Module._load = (name, ...rest) => load(name === 'onnxruntime-node' ? 'not-installed' : name, ...rest);`);
    const web = supervise({ env, tuning: { backgroundWorkers: 1 } });
    const texts = manyTexts(90);
    const vectors = await web.embed(texts, BACKGROUND);
    expect(web.status()).toMatchObject({ runtime: 'onnxruntime-web', workers: 2 });
    expect(cosine(vectors[9], await embedOne(texts[9]))).toBeGreaterThan(0.97);
  });
});

describe('a model folder', () => {
  test('sets prefixes and length', async () => {
    const model = await copyOfModel({
      'config_sentence_transformers.json': { prompts: { query: 'find ', passage: 'text ' } },
      'sentence_bert_config.json': { max_seq_length: 5 },
    });
    const [custom, plain] = [model, await modelFolder()].map(
      (folder) => new TextTokenizer(folder, readModelConfig(folder)),
    );
    expect(custom.encode('red green blue', QUERY)).toEqual(plain.encode('find red green', QUERY));
    expect(custom.encode('red green blue', BACKGROUND)).toEqual(plain.encode('text red green', QUERY));
  });

  test('sets pooling', async () => {
    const model = await copyOfModel({ '1_Pooling/config.json': { pooling_mode_cls_token: true } });
    expect(cosine(await embedOne('a text', QUERY, supervise({ model })), await embedOne('a text'))).toBeLessThan(0.9);
  });

  test('has an id that follows its contents', async () => {
    const [model, twin] = [await copyOfModel(), await copyOfModel()];
    expect(modelIdOf(model)).toBe(modelIdOf(twin));
    writeFileSync(join(twin, 'onnx/model_quantized.onnx'), 'other weights');
    expect(modelIdOf(model)).not.toBe(modelIdOf(twin));
  });

  test('is refused once it changes under a running server', async () => {
    const model = await copyOfModel();
    const custom = supervise({ model });
    await custom.start();
    writeFileSync(join(model, 'sentence_bert_config.json'), '{"max_seq_length": 9}');
    await expect(custom.embed(manyTexts(200), BACKGROUND)).rejects.toThrow(/has changed.*fovea daemon stop/);
  });

  test.each([
    ['tokenizer.json', null, /has no tokenizer\.json/],
    ['onnx/model_quantized.onnx', null, /has no onnx\/model_quantized\.onnx/],
    ['onnx/model_quantized.onnx', 'not a model', /cannot be loaded.*Replace its files/s],
    ['tokenizer.json', '{"cut', /tokenizer\.json cannot be read/],
  ])('with %s as %s fails and says why', async (path, content, message) => {
    const model = await copyOfModel();
    if (content) writeFileSync(join(model, path), content);
    else rmSync(join(model, path));
    await expect(supervise({ model }).embed(['a'], QUERY)).rejects.toThrow(message);
  });

  test('that is missing fails and says why', async () => {
    const status = await supervise({ model: join(scratch(), 'absent') }).start();
    expect(status).toMatchObject({ state: 'failed', pid: null, lastError: expect.stringContaining('does not exist') });
  });
});

test.each([
  ['mean', [0.8, 0.6]],
  ['cls', [1, 0]],
  ['lasttoken', [0, 1]],
  ['max', [0.8, 0.6]],
] as const)('%s pooling', (pooling, expected) => {
  const out = new Float32Array(2);
  poolInto(out, Float32Array.from(pooling === 'max' ? [4, 1, -9, 3] : [4, 0, 0, 3]), pooling);
  expect(out).toEqual(Float32Array.from(expected));
});

test('batches hold every text once, and only a lone text exceeds the budget', () => {
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 400 })), (lengths) => {
    const batches = planBatches(lengths.map((length) => Array(length).fill(0)));
    expect(batches.flatMap((batch) => batch.positions).sort((a, b) => a - b)).toEqual([...lengths.keys()]);
    for (const { rows, positions } of batches) {
      expect(rows.map((row) => row.length)).toEqual(positions.map((position) => lengths[position]));
      if (rows.length > 1) expect(rows.length * Math.max(...rows.map((row) => row.length))).toBeLessThanOrEqual(256);
    }
  });
  fc.assert(property, { seed: 1 });
});
