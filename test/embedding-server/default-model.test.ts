import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../src/common/package.js';
import { DerivedFiles } from '../../src/embedding-server/derived-files.js';
import { cacheFolder } from '../../src/embedding-server/model-cache.js';
import { readModelConfig } from '../../src/embedding-server/model-config.js';
import { fingerprintOf } from '../../src/embedding-server/model-files.js';
import { ModelSession } from '../../src/embedding-server/session.js';
import { EmbeddingSupervisor } from '../../src/embedding-server/supervisor.js';
import { TextTokenizer } from '../../src/embedding-server/tokenizer.js';
import { normalise } from '../../src/retrieval/vector-math.js';
import { DEFAULT_MODEL } from '../../src/settings/models.js';
import { MODEL_DIR } from '../support/model.js';
import { cosine, QUERY, SILENT, scratch, supervise } from './helpers.js';

const stopMarkerPath = join(MODEL_DIR, 'never-stopped');
const embedder = new EmbeddingSupervisor({ model: DEFAULT_MODEL, modelDir: MODEL_DIR, stopMarkerPath, log: SILENT });
beforeAll(() => embedder.embed(['ready'], { ...QUERY, timeoutMs: 110_000 }));
afterAll(() => embedder.close());

// The fixture has thousandths of the vectors that the transformers library gives in float32.
test('the graph built from its weights agrees with the reference, past the attention window and with padding', async () => {
  const folder = cacheFolder(DEFAULT_MODEL, MODEL_DIR);
  const config = readModelConfig(folder);
  const onnxPath = new DerivedFiles(MODEL_DIR, fingerprintOf(folder)).graph;
  const session = await ModelSession.load({
    ...config,
    onnxPath,
    externalDataPaths: [],
    arena: false,
    threadsPerBatch: 1,
  });
  const tokenizer = new TextTokenizer(folder, config);
  const references = JSON.parse(readFileSync(packagePath('test/fixtures/granite-vectors.json'), 'utf8'));
  const vectors = await session.embed(references.map(({ text }) => tokenizer.encode(text, QUERY)));
  for (const [at, { vector }] of references.entries()) {
    const expected = normalise(Float32Array.from(vector.split(' '), Number));
    expect(cosine(expected, vectors.subarray(at * 384))).toBeGreaterThan(0.997);
  }
});

test.each([
  ['We store prices in cents because floats drift.', 'how is money represented', 'a recipe for plum jam'],
  ['Wir speichern Preise in Cent.', 'wie werden Preise gespeichert', 'Wie wird das Wetter morgen in Paris?'],
  ['Миграции запускаются только вручную.', 'как запускаются миграции', 'рецепт борща со свёклой'],
])('unrelated texts are near 0 and related ones are not: %s', async (...texts) => {
  const [memory, related, unrelated] = await embedder.embed(texts, QUERY);
  expect(cosine(memory, related)).toBeGreaterThan(0.3);
  expect(Math.abs(cosine(memory, unrelated))).toBeLessThan(0.2);
});

test('weights of another architecture are refused with the way out', async () => {
  const model = scratch();
  const files = { 'config.json': '{"model_type": "bert"}', 'tokenizer.json': '{}', 'model.safetensors': '' };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(model, name), content);
  await expect(supervise({ model }).embed(['a'], QUERY)).rejects.toThrow(/has no onnx.*an ONNX export/);
});
