// ModernBERT's encoder as an ONNX graph with eight-bit weights, for models that are published only as safetensors.
import { MAX_TOKENS } from '../protocol.js';
import { ELEMENT_TYPES, OnnxGraph, type Value } from './onnx-graph.js';
import { quantizeRows, transposed } from './quantize.js';
import type { Matrix } from './safetensors.js';

/** From the model's config.json. */
export interface ModernBertConfig {
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  global_attn_every_n_layers: number;
  global_rope_theta: number;
  local_rope_theta: number;
  local_attention: number;
  norm_eps: number;
}

/** Without VNNI, x86 adds pairs of byte products in 16 bits, which full eight-bit weights would overflow. */
const WEIGHT_LIMIT = 64;
const MASKED = -1e4;
const TO_FLOAT = { to: ELEMENT_TYPES.Float32Array };

/** What differs between the layers that see the whole text and those that see a window of it. */
interface Reach {
  /** The cosines and sines of the rotary positions. */
  angles: Value[];
  /** Added to the attention scores. */
  bias?: Value;
}

/** With `firstTokenOnly`, the last layer computes nothing but that token's state. */
export function modernBertGraph(
  config: ModernBertConfig,
  weights: (name: string) => Matrix,
  firstTokenOnly: boolean,
): Uint8Array {
  return new Encoder(config, weights).build(firstTokenOnly);
}

class Encoder {
  private readonly graph = new OnnxGraph();
  private readonly ids = this.graph.input('input_ids');
  private readonly padding = this.graph.op('Cast', [this.graph.input('attention_mask')], {
    to: ELEMENT_TYPES.Int32Array,
  });

  constructor(
    private readonly config: ModernBertConfig,
    private readonly weights: (name: string) => Matrix,
  ) {}

  build(firstTokenOnly: boolean): Uint8Array {
    const { graph, config } = this;
    const whole: Reach = { angles: this.angles(config.global_rope_theta) };
    const window: Reach = { angles: this.angles(config.local_rope_theta), bias: this.windowBias() };
    let state = this.norm(this.embeddings(), 'embeddings.norm');
    for (let layer = 0; layer < config.num_hidden_layers; layer++) {
      const name = `layers.${layer}`;
      const reach = layer % config.global_attn_every_n_layers === 0 ? whole : window;
      const isCut = firstTokenOnly && layer === config.num_hidden_layers - 1;
      const kept = (value: Value): Value => (isCut ? this.firstToken(value) : value);
      const attended = this.attention(layer === 0 ? state : this.norm(state, `${name}.attn_norm`), name, reach);
      state = graph.op('Add', [kept(state), this.linear(kept(attended), this.weights(`${name}.attn.Wo.weight`))]);
      state = graph.op('Add', [state, this.feedForward(this.norm(state, `${name}.mlp_norm`), name)]);
    }
    state = this.norm(state, 'final_norm');
    return firstTokenOnly
      ? graph.serialize('sentence_embedding', graph.op('Flatten', [state]))
      : graph.serialize('last_hidden_state', state);
  }

  private embeddings(): Value {
    const { graph, ids } = this;
    const table = this.weights('embeddings.tok_embeddings.weight');
    const { values, scales } = quantizeRows(table, 127);
    const rows = graph.op('Cast', [graph.op('Gather', [graph.constant(values, table.shape), ids])], TO_FLOAT);
    return graph.op('Mul', [rows, graph.op('Gather', [graph.constant(scales, [scales.length, 1]), ids])]);
  }

  private attention(state: Value, layer: string, { angles, bias }: Reach): Value {
    const { graph } = this;
    const [query, key, value] = this.linears(state, `${layer}.attn.Wqkv`, 3) as [Value, Value, Value];
    const rotated = [query, key].map((each) => graph.fused('RotaryEmbedding', [each, graph.integers(0), ...angles]));
    return graph.fused('MultiHeadAttention', [...rotated, value, '', this.padding, bias ?? ''], {
      num_heads: this.config.num_attention_heads,
    });
  }

  private feedForward(state: Value, layer: string): Value {
    const { graph } = this;
    const [input, gate] = this.linears(state, `${layer}.mlp.Wi`, 2) as [Value, Value];
    const hidden = graph.op('Mul', [graph.fused('Gelu', [input]), gate]);
    // A few tokens have huge values here. On one scale with them, the other tokens' would round to nothing.
    const size = graph.op('ReduceMax', [graph.op('Abs', [hidden]), graph.integers(-1)]);
    const output = this.linear(graph.op('Div', [hidden, size]), this.weights(`${layer}.mlp.Wo.weight`));
    return graph.op('Mul', [output, size]);
  }

  private norm(state: Value, name: string): Value {
    const scale = this.graph.constant(this.weights(`${name}.weight`).values);
    return this.graph.op('LayerNormalization', [state, scale], { epsilon: this.config.norm_eps });
  }

  /** The projections that are stored as one matrix. */
  private linears(state: Value, name: string, count: number): Value[] {
    const { shape, values } = this.weights(`${name}.weight`);
    const [rows, size] = [(shape[0] as number) / count, values.length / count];
    return Array.from({ length: count }, (_, part) =>
      this.linear(state, { shape: [rows, size / rows], values: values.subarray(part * size, (part + 1) * size) }),
    );
  }

  private linear(state: Value, matrix: Matrix): Value {
    const { graph } = this;
    const { values, scales } = quantizeRows(matrix, WEIGHT_LIMIT);
    const weights = graph.constant(transposed(values, scales.length), matrix.shape.toReversed());
    return graph.fused('DynamicQuantizeMatMul', [state, weights, graph.constant(scales)]);
  }

  private angles(theta: number): Value[] {
    const pairs = this.config.hidden_size / this.config.num_attention_heads / 2;
    const angleAt = (at: number): number => Math.floor(at / pairs) * theta ** (-(at % pairs) / pairs);
    return [Math.cos, Math.sin].map((wave) => {
      const table = Float32Array.from({ length: MAX_TOKENS * pairs }, (_, at) => wave(angleAt(at)));
      return this.graph.constant(table, [MAX_TOKENS, pairs]);
    });
  }

  private windowBias(): Value {
    const { graph } = this;
    const distanceAt = (at: number): number => Math.abs(Math.floor(at / MAX_TOKENS) - (at % MAX_TOKENS));
    const table = Float32Array.from({ length: MAX_TOKENS ** 2 }, (_, at) =>
      distanceAt(at) > this.config.local_attention / 2 ? MASKED : 0,
    );
    const length = graph.op('Shape', [this.ids], { start: 1 });
    return graph.op('Slice', [
      graph.constant(table, [1, 1, MAX_TOKENS, MAX_TOKENS]),
      graph.integers(0, 0),
      graph.op('Concat', [length, length], { axis: 0 }),
      graph.integers(2, 3),
    ]);
  }

  private firstToken(state: Value): Value {
    const { graph } = this;
    return graph.op('Slice', [state, graph.integers(0), graph.integers(1), graph.integers(1)]);
  }
}
