import { Tokenizer } from '@huggingface/tokenizers';
import type { EmbedOptions } from './embedder.js';
import { type ModelConfig, readModelJson } from './model-config.js';
import { MAX_CHARS_PER_TOKEN } from './protocol.js';

const USUAL_CHARS_PER_TOKEN = 8;

/** Turns a text into the token ids that the model reads. */
export class TextTokenizer {
  private readonly tokenizer: Tokenizer;
  /** The special tokens that the model expects around every text. */
  private readonly opening: number[];
  private readonly closing: number[];

  constructor(
    folder: string,
    private readonly config: ModelConfig,
  ) {
    this.tokenizer = new Tokenizer(readModelJson(folder, 'tokenizer'), readModelJson(folder, 'tokenizerConfig'));
    const bare = this.plainIds('a');
    const wrapped: number[] = this.tokenizer.encode('a').ids;
    const start = wrapped.indexOf(bare[0] as number);
    this.opening = wrapped.slice(0, start);
    this.closing = wrapped.slice(start + bare.length);
  }

  encode(text: string, { role, maxTokens = Infinity }: Pick<EmbedOptions, 'role' | 'maxTokens'>): number[] {
    const room = Math.max(1, Math.min(maxTokens, this.config.maxTokens) - this.opening.length - this.closing.length);
    const prefix = this.config.prefixes[role];
    const head = text.slice(0, room * USUAL_CHARS_PER_TOKEN);
    let ids = this.plainIds(prefix + head);
    if (ids.length <= room && head.length < text.length) {
      ids = this.plainIds(prefix + text.slice(0, room * MAX_CHARS_PER_TOKEN));
    }
    const wrapped = [...this.opening, ...ids.slice(0, room), ...this.closing];
    return wrapped.length > 0 ? wrapped : [this.config.padId];
  }

  private plainIds(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
  }
}
