import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Ort from 'onnxruntime-web';
import { packagePath } from '../common/package.js';
import type { ModelConfig } from './model-config.js';
import { poolInto } from './pooling.js';
import type { OnnxRuntime } from './protocol.js';

export interface ModelSessionOptions extends Pick<ModelConfig, 'pooling' | 'padId'> {
  onnxPath: string;
  externalDataPaths: string[];
  /** An arena makes long batches faster, but never gives its memory back. */
  arena: boolean;
  /** How many threads share one batch, on the native runtime. */
  threadsPerBatch: number;
}

const require = createRequire(import.meta.url);
const OUTPUT_NAMES = ['sentence_embedding', 'last_hidden_state', 'token_embeddings'];

/** The model, loaded on the calling thread. */
export class ModelSession {
  private constructor(
    readonly runtime: OnnxRuntime,
    private readonly ort: typeof Ort,
    private readonly session: Ort.InferenceSession,
    private readonly options: ModelSessionOptions,
  ) {}

  static async load(options: ModelSessionOptions): Promise<ModelSession> {
    const settings: Ort.InferenceSession.SessionOptions = {
      intraOpNumThreads: 1,
      interOpNumThreads: 1,
      enableCpuMemArena: options.arena,
      // Patterns are kept per input shape, and shapes rarely repeat.
      enableMemPattern: false,
      logSeverityLevel: 3,
    };
    const native = loadNativeRuntime();
    if (native) {
      const session = await native.InferenceSession.create(options.onnxPath, {
        ...settings,
        intraOpNumThreads: options.threadsPerBatch,
        // A helper thread would otherwise keep its core busy while it waits for the next batch.
        extra: { session: { force_spinning_stop: '1' } },
      });
      return new ModelSession('onnxruntime-node', native, session, options);
    }
    const web: typeof Ort = await import(pathToFileURL(packagePath('dist/vendor/onnxruntime-web.js')).href);
    web.env.wasm.numThreads = 1;
    const externalData = await Promise.all(
      options.externalDataPaths.map(async (path) => ({ path: basename(path), data: await readFile(path) })),
    );
    const session = await web.InferenceSession.create(await readFile(options.onnxPath), { ...settings, externalData });
    return new ModelSession('onnxruntime-web', web, session, options);
  }

  /** One unit vector for each row of token ids, end to end. */
  async embed(rows: number[][]): Promise<Float32Array> {
    const { inputNames, outputNames } = this.session;
    const outputName = OUTPUT_NAMES.find((name) => outputNames.includes(name)) ?? (outputNames[0] as string);
    const feeds = Object.fromEntries(inputNames.map((name) => [name, this.input(name, rows)]));
    const { data, dims } = (await this.session.run(feeds, [outputName]))[outputName] as Ort.Tensor;
    if (!(data instanceof Float32Array)) throw new Error(`its output ${outputName} is not float32`);

    const dimensions = dims.at(-1) as number;
    const isPooled = dims.length === 2;
    const vectors = new Float32Array(rows.length * dimensions);
    for (const [index, row] of rows.entries()) {
      const start = (index * data.length) / rows.length;
      const tokens = data.subarray(start, start + (isPooled ? 1 : row.length) * dimensions);
      poolInto(vectors.subarray(index * dimensions, (index + 1) * dimensions), tokens, this.options.pooling);
    }
    return vectors;
  }

  private input(name: string, rows: number[][]): Ort.Tensor {
    const valueAt = INPUTS[name];
    if (!valueAt) throw new Error(`it needs the input ${name}, which text embedding models do not`);
    const width = Math.max(...rows.map((row) => row.length));
    const values = new BigInt64Array(rows.length * width);
    if (name === 'input_ids') values.fill(BigInt(this.options.padId));
    for (const [index, row] of rows.entries()) {
      for (const [position, id] of row.entries()) values[index * width + position] = BigInt(valueAt(id, position));
    }
    return new this.ort.Tensor('int64', values, [rows.length, width]);
  }
}

const INPUTS: Record<string, (id: number, position: number) => number> = {
  input_ids: (id) => id,
  attention_mask: () => 1,
  token_type_ids: () => 0,
  position_ids: (_id, position) => position,
};

/** The native runtime is optional: some platforms have no build of it, and its install script can fail. */
function loadNativeRuntime(): typeof Ort | undefined {
  try {
    return require('onnxruntime-node');
  } catch {
    return undefined;
  }
}
